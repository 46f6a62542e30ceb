import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { readText } from '../../server/importers/text.js';

const read = (bytes) => readText([bytes], 1);
const row = (note) => `interaction,label,note\na,supported,${note}`;
const late = (note) => `${row('fine\n').repeat(6000)}b,supported,${note}\n`;
/** One byte for each character. */
const raw = (text) => Buffer.from(text, 'latin1');

test.each([
  ['nothing', ''],
  ['one letter', 'é'],
  ['several scripts', row('Возврат 退款 🙂')],
  ['its first accent after 200 KB', late('é')],
  ['the start of a bitmap', `BMW, Zoë\n${row('')}`],
  ['control characters', row('\x1b\0b')],
  ['the name of another encoding', row('<meta charset="windows-1251">')],
])('UTF-8 with %s is read as UTF-8', async (_, text) => {
  expect(await read(Buffer.from(text))).toBe(text);
});

test.each([
  'é',
  'Zoë',
  'à la',
  'déjà vu',
  'Größe',
  'São João',
  '£5',
  'È già stato rimborsato, però non è così',
])('%s in Windows-1252 is read right, in a short file or late in a long one', async (note) => {
  for (const text of [row(note), late(note), `name: x\ndescription: ${note}\n`])
    expect(await read(raw(text))).toBe(text);
});

const text = row('Zoë’s €5 🙂');

test.each([
  ['UTF-8 with a mark', Buffer.from(`\uFEFF${text}`)],
  ['UTF-16', Buffer.from(`\uFEFF${text}`, 'utf16le')],
  ['UTF-16 without a mark', Buffer.from(text, 'utf16le')],
  ['big-endian UTF-16, gzipped', gzipSync(Buffer.from(`\uFEFF${text}`, 'utf16le').swap16())],
])('%s is read without its mark', async (_, bytes) => {
  expect(await read(bytes)).toBe(text);
});

test.each(['[{"id":"a","label":"supported"}]', ',id,label\n0,a,supported'])(
  '%j in UTF-16 without a mark is read in either byte order',
  async (start) => {
    for (const bytes of [Buffer.from(start, 'utf16le'), Buffer.from(start, 'utf16le').swap16()])
      expect(await read(bytes)).toBe(start);
  },
);

test.each([
  // "Возврат не выполнен"
  [
    'looks like Windows-1251',
    raw(row('\xc2\xee\xe7\xe2\xf0\xe0\xf2 \xed\xe5 \xe2\xfb\xef\xee\xeb\xed\xe5\xed')),
  ],
  ['mixes UTF-8 with another encoding', Buffer.concat([raw(row('Zoë\n')), Buffer.from(row('café\n'))])],
  ['mixes UTF-8 with another encoding', Buffer.concat([raw(row('Zoë\n')), Buffer.from(row('Привет\n'))])],
  ['not valid UTF-8', raw(`\xef\xbb\xbf${row('café\n')}`)],
  ['not valid UTF-16', Buffer.from(`\uFEFF${text}`, 'utf16le').subarray(0, -1)],
  ['UTF-32', raw('\xff\xfe\0\0a\0\0\0b\0\0\0c\0\0\0')],
])('text that would be garbled is refused: %s', async (cause, bytes) => {
  await expect(read(bytes)).rejects.toThrow(new RegExp(`${cause}.*; save the file as UTF-8`));
});
