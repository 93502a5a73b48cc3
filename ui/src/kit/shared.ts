/** Remembers the last answer, for all who ask. */
export function shared<Given extends unknown[], Answer>(work: (...given: Given) => Answer) {
  let last: { given: Given; answer: Answer } | undefined;
  return (...given: Given) => {
    if (!last?.given.every((value, place) => value === given[place])) last = { given, answer: work(...given) };
    return last.answer;
  };
}
