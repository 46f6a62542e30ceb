// Numbers as spreadsheets write them, with a decimal point or a decimal comma.

/** The digits of a cell with the marks among them, without a sign or currency. */
export const NUMERAL = /\d(?:[\d.,'’\s]*\d)?/;

const WITH_POINT = /^(?:\d+|[1-9]\d{0,2}(?:,\d\d)*(?:,\d{3})+)(?:\.\d+)?$/;
const WITH_COMMA = /^(?:\d+|[1-9]\d{0,2}(?:\.\d{3})+)(?:,\d+)?$/;

/** A numeral's plain digits if the point is the decimal mark, and if the comma is. */
export function numeralReadings(numeral: string): (string | undefined)[] {
  const digits = numeral.replace(/['’\s]/g, '');
  return [
    WITH_POINT.test(digits) ? digits.replaceAll(',', '') : undefined,
    WITH_COMMA.test(digits) ? digits.replaceAll('.', '').replace(',', '.') : undefined,
  ];
}

/** The cell under each decimal mark. A fourth decimal makes 1.250 a number that can be read in only one way. */
export function numberReadings(text: string): (string | undefined)[] {
  const [numeral] = NUMERAL.exec(text) ?? [];
  if (!numeral || /\de[+-]?\d/i.test(text)) return [];
  return numeralReadings(numeral).map(
    (digits) => digits && text.replace(numeral, digits.replace(/\.\d{3}$/, '$&0')),
  );
}
