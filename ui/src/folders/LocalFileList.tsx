import { File, Folder } from "lucide-react";
import type { WorkingFolder } from "../api/bindings";
import { Paged } from "../kit/Paged";
import { formatSize } from "../text/format";
import { ShowInFolder } from "./ShowInFolder";
import "./folders.css";

export function LocalFileList({ folder: { path, local } }: { folder: WorkingFolder }) {
  return (
    <Paged items={local}>
      {(file) => (
        <li key={file.path} className="row folder-file">
          {file.is_folder ? <Folder className="faint" /> : <File className="faint" />}
          <span className="clip grow selectable" title={file.path}>
            {file.path}
          </span>
          <span className="count">{formatSize(file.bytes)}</span>
          <ShowInFolder path={`${path}/${file.path}`} name={file.path} />
        </li>
      )}
    </Paged>
  );
}
