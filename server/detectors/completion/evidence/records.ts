import { isJsonObject, unwrapJson, type Json } from '../../../core/json.js';
import { matchesOf, topicOf } from '../language/words.js';

/** One thing that a result lists: an order, one of its items, an event. It ties the id in a call to a name. */
export interface ListedRecord {
  /** Its field names, which records of one kind share. */
  kind: string;
  /** In lower case. */
  ids: string[];
  name: string[];
  /** Its own fields and values, without the records inside it. */
  text: string;
}

type Field = [key: string, value: string];

const MAX_RECORDS = 200;
const MAX_VALUES = 2000;
const MAX_TEXT = 16_000;
const MAX_VALUE = 120;
const ID_FIELD = /(?:^|_)(?:id|ID|Id|ref|sku)_?$|[a-z]Id$/;
const NAME_FIELD = /^(?:(?:file|product|item|display)_?)?name$|^(?:title|subject|summary)$/i;
const TEXT_FIELD = /(?<!\w)(\w{1,40})['"]?: ['"]?([^\n,'"{}]{1,120})/g;

/** The records of a result, whether it is JSON or a dump in the style of YAML or Python. */
export function readRecords(payload: Json | undefined): ListedRecord[] {
  const root = typeof payload === 'string' ? unwrapJson(payload) : payload;
  const found = typeof root === 'string' ? fieldsOfText(root) : fieldsOfJson(root);
  return found.slice(0, MAX_RECORDS).flatMap((fields) => {
    const valuesOf = (pattern: RegExp) => fields.flatMap(([key, value]) => (pattern.test(key) ? value : []));
    const ids = valuesOf(ID_FIELD).map((id) => id.trim().toLowerCase());
    if (ids.length === 0) return [];
    const kind = fields.flatMap(([key]) => (key.startsWith(' ') ? [] : key)).join();
    return { kind, ids, name: topicOf(valuesOf(NAME_FIELD)[0] ?? ''), text: fields.flat().join(' ') };
  });
}

function fieldsOfText(text: string): Field[][] {
  return text
    .slice(0, MAX_TEXT)
    .split(/\n- (?=\w{1,40}:)|\}, ?\{/)
    .map((part) => matchesOf(TEXT_FIELD, part).map(([, key = '', value = '']): Field => [key, value]));
}

function fieldsOfJson(root: Json | undefined): Field[][] {
  const records: Field[][] = [];
  let budget = MAX_VALUES;
  // An object with no id of its own, such as an item's options, describes the record around it.
  const visit = (value: Json | undefined, key: string, fields: Field[], isInner: boolean): void => {
    if (value === undefined || value === null || budget-- <= 0) return;
    if (Array.isArray(value)) {
      for (const item of value) visit(item, key, [], true);
    } else if (isJsonObject(value)) {
      const isRecord = Object.keys(value).some((one) => ID_FIELD.test(one));
      const own = isRecord ? [] : fields;
      if (isRecord) records.push(own);
      for (const [name, item] of Object.entries(value)) visit(item, name.slice(0, 100), own, !isRecord);
    } else {
      fields.push([isInner ? ` ${key}` : key, String(value).slice(0, MAX_VALUE)]);
    }
  };
  visit(root, '', [], true);
  return records;
}
