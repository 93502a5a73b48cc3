// Images that are pasted or dropped become files of the draft, and the text links to them.

import { EditorView } from "@codemirror/view";
import { act, complain } from "../actions/act";
import { call } from "../api/call";
import { activeEditor } from "../code/showText";
import { isMarkdown } from "../files/tree";
import { linkTo } from "../markdown/links";

type Content = { from: string } | { base64: string };

export const isImage = (path: string) => /\.(png|jpe?g|gif|webp|svg|avif)$/i.test(path);

function freePath(fileName: string, taken: string[]) {
  const isFree = (path: string) => taken.every((other) => other.toLowerCase() !== path.toLowerCase());
  let path = `assets/${fileName}`;
  for (let number = 2; !isFree(path); number++) path = `assets/${fileName.replace(/(\.\w+)$/, `-${number}$1`)}`;
  return path;
}

/** `open` is the file that gets the link. */
export async function addImage(name: string, open: string, fileName: string, content: Content) {
  const view = activeEditor();
  const { files } = await call("draft", { name });
  const path = freePath(
    fileName,
    files.map((file) => file.path),
  );
  if (!(await act("add_file", { name, path, ...content })) || !view?.dom.isConnected || !isMarkdown(open)) return;
  const words = fileName.replace(/\.\w+$/, "").replace(/[[\]\\]/g, "");
  view.dispatch(view.state.replaceSelection(`![${words}](${linkTo(path, open)})`), {
    userEvent: "input.paste",
    scrollIntoView: true,
  });
  view.focus();
}

function base64Of(image: Blob) {
  return new Promise<string>((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(String(reader.result).replace(/^.*?base64,/, ""));
    reader.onerror = () => reject(reader.error);
    reader.readAsDataURL(image);
  });
}

/** WebKit on Linux leaves an image out of the paste event, and gives it only to this question. */
async function imagesInClipboard() {
  const items = await navigator.clipboard.read();
  return Promise.all(items.flatMap((item) => (item.types.includes("image/png") ? [item.getType("image/png")] : [])));
}

export const pastedImages = (name: string, open: string) =>
  EditorView.domEventHandlers({
    paste({ clipboardData }) {
      if (!clipboardData || clipboardData.getData("text/plain")) return false;
      const given = [...clipboardData.files].filter(({ type }) => type.startsWith("image/"));
      async function add() {
        for (const image of given.length > 0 ? given : await imagesInClipboard()) {
          const extension = image.type.replace(/^image\/|\+.*/g, "");
          await addImage(name, open, `image.${extension}`, { base64: await base64Of(image) });
        }
      }
      add().catch(complain);
      return true;
    },
  });
