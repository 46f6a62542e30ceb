// Bytes to text. jschardet names the encoding; it is imported only where it is used.
// Node's own TextDecoder is not used, because in Node 20 it reads Windows-1252 as Latin-1 and loses € and ’.
import { getBOMEncoding, TextDecoder } from '@exodus/bytes/encoding.js';
import { InputError } from '../core/errors.js';
import { peek, readBytes, unpacked, type Bytes } from './bytes.js';

const FIX = 'save the file as UTF-8';
const JSON_IN_UTF8 = /^\s*[[{]\s*["[{]/;

/** Code pages that are detected only to be refused: in a short file, the guess is too often wrong. */
const OTHER_CODE_PAGES = [
  'cp1250',
  'cp1251',
  'cp1253',
  'cp1255',
  'cp1256',
  'cp932',
  'cp949',
  'gb18030',
  'big5',
];
/** How far one of them must score above Windows-1252. With less, "à la" would pass for Cyrillic. */
const CLEAR_LEAD = 0.11;

/** The file's bytes, unpacked, with UTF-16 turned into UTF-8. They may start with a byte-order mark. */
export async function* plainBytes(source: Bytes): AsyncGenerator<Uint8Array> {
  const [head, bytes] = await peek(unpacked(source), 512);
  // The usual import is spared the time that loading the detector takes.
  if (JSON_IN_UTF8.test(head.toString('latin1', 0, 512))) return yield* bytes;

  const { chardet } = await import('jschardet');
  const { mimeType } = chardet.detect(head, { maxBytes: 512 });
  // The signatures of other types are too short to trust: a title that starts with "BMW" passes for an image.
  if (/zip|xz|zstd|tar|compressed|parquet|pdf|sqlite|officedocument/.test(mimeType ?? '')) {
    throw new InputError(`this is not text but ${mimeType}; unpack it, or export it as JSON Lines or CSV`);
  }
  // In a longer sample, one NUL in a UTF-8 file can pass for UTF-16.
  const encoding = chardet.detect(head, { maxBytes: 10 }).encoding?.toLowerCase() ?? '';
  if (encoding.startsWith('utf-32')) throw new InputError(`the text is UTF-32; ${FIX}`);
  if (!encoding.startsWith('utf-16')) return yield* bytes;

  const decode = strictDecoder(getBOMEncoding(head) ?? encoding.replace('16-', '16'));
  for await (const chunk of bytes) yield Buffer.from(decode(chunk, { stream: true }));
  decode();
}

/** A whole file as text. It may be UTF-8, UTF-16 or Windows-1252, which Excel's plain "CSV" is in the West. */
export async function readText(source: Bytes, maxMegabytes: number): Promise<string> {
  const bytes = await readBytes(plainBytes(source), maxMegabytes);
  const { chardet } = await import('jschardet');
  const { encoding } = chardet.detect(bytes, {
    includeEncodings: ['ascii', 'utf-8', 'utf-8-sig', 'cp1252'],
    maxBytes: bytes.length + 1,
  });
  if (encoding !== 'Windows-1252') return strictDecoder('utf-8')(bytes);

  // Any bytes can be read as Windows-1252, so make sure that the result is not garbled.
  const text = strictDecoder(encoding)(bytes);
  // This is how é or ’ in UTF-8 would come out.
  if (/Ã[\xa0-\xbf]|â€/.test(text))
    throw new InputError(`the text mixes UTF-8 with another encoding; ${FIX}`);
  // The detector scores only the first 16 KB, so it is given the header and the lines that are not ASCII.
  const lines = bytes.toString('latin1').split('\n');
  const sample = lines.filter((line, index) => index === 0 || /[\x80-\xff]/.test(line)).join('\n');
  const guesses = chardet.detectAll(Buffer.from(sample, 'latin1'), {
    includeEncodings: ['cp1252', ...OTHER_CODE_PAGES],
    ignoreThreshold: true,
  });
  const western = guesses.find((guess) => guess.encoding === encoding)?.confidence ?? -1;
  const other = guesses.find((guess) => guess.confidence > western + CLEAR_LEAD);
  if (other) throw new InputError(`the text looks like ${other.encoding}, which is not supported; ${FIX}`);
  return text;
}

function strictDecoder(encoding: string) {
  const decoder = new TextDecoder(encoding, { fatal: true });
  return (bytes?: Uint8Array, options?: { stream: boolean }): string => {
    try {
      return decoder.decode(bytes, options);
    } catch {
      throw new InputError(`the text is not valid ${encoding.toUpperCase()}; ${FIX}`);
    }
  };
}
