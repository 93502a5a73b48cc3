/** A sentence of the core's, which sets commands off with backticks. */
export function Prose({ text }: { text: string }) {
  return [...text.matchAll(/`([^`]+)`|[^`]+|`/g)].map(({ 0: whole, 1: code, index }) =>
    code ? (
      <code key={index} className="inline-code">
        {code}
      </code>
    ) : (
      whole
    ),
  );
}
