type Props = { label: string; texts: string[]; onTake: (text: string) => void };

/** Texts to put into the field above with one click. */
export function Offers({ label, texts, onTake }: Props) {
  if (texts.length === 0) return null;
  return (
    <div className="row wrap offers" role="group" aria-label={label}>
      <span className="small faint">{label}</span>
      {texts.map((text) => (
        <button type="button" key={text} className="clip mono" onClick={() => onTake(text)}>
          {text}
        </button>
      ))}
    </div>
  );
}
