import { memo } from "react";
import type { Row } from "./filter";
import { GroupHeader } from "./GroupHeader";
import { SkillRow } from "./SkillRow";

type Props = {
  row: Row;
  index: number;
  /** None for the heading that sticks to the top. */
  top: number | undefined;
  height: number;
  isCursor: boolean;
  isSelected: boolean;
  isChanged: boolean;
  isDamaged: boolean;
  aside: string;
  /** It and the next row are both selected. */
  joinsNext: boolean;
  /** It is a heading, and its rows have begun to pass under it. */
  hasPassed: boolean;
};

/** It takes no handlers, so that scrolling renders only the rows that come in. */
export const ListRow = memo((props: Props) => {
  const { row, index, top, height, isCursor, isSelected, isChanged, isDamaged, aside, joinsNext, hasPassed } = props;
  const isSkill = "skill" in row;
  return (
    // biome-ignore lint/a11y/useFocusableInteractive: the grid keeps the focus, and names the active row.
    <div
      id={`skill-row-${index}`}
      className={isSkill ? "skill-row" : "group-row"}
      role="row"
      aria-rowindex={index + 1}
      aria-selected={isSkill ? isSelected : undefined}
      data-stuck={hasPassed}
      data-cursor={isCursor}
      data-joins={joinsNext}
      data-skill={isSkill ? row.skill.name : undefined}
      style={top === undefined ? { height, position: "sticky", top: 0, zIndex: 1 } : { height, top }}
    >
      {/* biome-ignore lint/a11y/useFocusableInteractive: as for the row. */}
      <div role="gridcell" className="row">
        {isSkill ? (
          <SkillRow skill={row.skill} isChanged={isChanged} isDamaged={isDamaged} aside={aside} />
        ) : (
          <GroupHeader {...row} />
        )}
      </div>
    </div>
  );
});
