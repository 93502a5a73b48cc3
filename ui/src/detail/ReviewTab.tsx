import { useRead } from "../api/queries";
import type { FilePlace } from "../app/navigation";
import { Loaded } from "../kit/Loaded";
import { ReviewReport } from "../sources/ReviewReport";

type Props = { skill: string; version: string | null; onOpenFile: (place: FilePlace) => void };

export function ReviewTab({ skill, version, onOpenFile }: Props) {
  return (
    <Loaded read={useRead("review", { skill, version })}>
      {(review) => <ReviewReport review={review} onOpen={onOpenFile} />}
    </Loaded>
  );
}
