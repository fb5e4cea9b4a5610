// The file-system pickers, which DevTools cannot answer. Here saving is a download, and opening is a file chooser.

import { saveAs } from "../dom/saving.ts";

interface PickerOptions {
  suggestedName?: string;
  multiple?: boolean;
  types?: { accept?: Record<string, string | string[]> }[];
}

export function offerFilePickers(): void {
  // A page that is not secure has none.
  if ("showSaveFilePicker" in window) Object.assign(window, { showSaveFilePicker, showOpenFilePicker });
}

async function showSaveFilePicker({ suggestedName, types }: PickerOptions = {}): Promise<object> {
  const ending = Object.values(types?.[0]?.accept ?? {}).flat()[0] ?? "";
  return handleOn(new File([], suggestedName ?? `download${ending}`));
}

function showOpenFilePicker({ multiple = false }: PickerOptions = {}): Promise<object[]> {
  const field = Object.assign(document.createElement("input"), { type: "file", multiple });
  return new Promise((resolve, reject) => {
    field.addEventListener("change", () => resolve([...(field.files ?? [])].map(handleOn)));
    field.addEventListener("cancel", () => reject(new DOMException("The user aborted a request.", "AbortError")));
    field.click();
  });
}

function handleOn(first: File): object {
  let file = first;
  function save(content: Blob): void {
    file = new File([content], file.name);
    saveAs(URL.createObjectURL(file), file.name);
  }
  const handle = {
    kind: "file",
    name: file.name,
    getFile: async (): Promise<File> => file,
    createWritable: async ({ keepExistingData = false } = {}): Promise<object> =>
      writableOn(keepExistingData ? file : new Blob(), save),
    isSameEntry: async (other: object): Promise<boolean> => other === handle,
    queryPermission: async (): Promise<string> => "granted",
    requestPermission: async (): Promise<string> => "granted",
  };
  return handle;
}

function writableOn(start: Blob, save: (content: Blob) => void): object {
  let content = start;
  let position = 0;

  function resized(size: number): Blob {
    return new Blob([content.slice(0, size), new Uint8Array(Math.max(0, size - content.size))]);
  }

  function write(chunk: FileSystemWriteChunkType): void {
    const isCommand = typeof chunk === "object" && !(chunk instanceof Blob) && "type" in chunk;
    const command: WriteParams = isCommand ? chunk : { type: "write", data: chunk };
    position = command.position ?? position;
    if (command.type === "truncate") {
      content = resized(command.size ?? 0);
      position = Math.min(position, content.size);
    } else if (command.type === "write") {
      const data = new Blob([command.data ?? ""]);
      content = new Blob([resized(position), data, content.slice(position + data.size)]);
      position += data.size;
    }
  }

  const stream = new WritableStream({ write, close: (): void => save(content) });
  async function send(chunk: FileSystemWriteChunkType): Promise<void> {
    const writer = stream.getWriter();
    const written = writer.write(chunk);
    writer.releaseLock();
    await written;
  }
  return Object.assign(stream, {
    write: send,
    seek: (to: number) => send({ type: "seek", position: to }),
    truncate: (size: number) => send({ type: "truncate", size }),
  });
}
