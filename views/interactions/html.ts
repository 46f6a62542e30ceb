import { jsxTemplate } from 'preact/jsx-runtime';

/** HTML that these views have written already, as it is. */
export const asWritten = (html: string) => jsxTemplate([html]);
