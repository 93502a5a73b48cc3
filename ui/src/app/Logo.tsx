import icon from "../../../src-tauri/icons/icon.svg";

export const Logo = ({ size }: { size: number }) => (
  <img src={icon} alt="" width={size} height={size} draggable={false} />
);
