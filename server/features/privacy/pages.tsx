import { Router } from 'express';
import { ErasePage } from '../../../views/privacy/erase-page.js';
import { PrivacyPage, type PrivacyForm } from '../../../views/privacy/privacy-page.js';
import { withQuery } from '../../../views/shared/paths.js';
import type { Privacy } from '../../core/privacy.js';
import type { Scope } from '../../platform/database/scope.js';
import { formProblem, handle, textFields, type PageContext } from '../../platform/http/page.js';
import { totalInteractions } from '../revisions/index.js';
import { compactsByItself } from './compact.js';
import { eraseInteractions, previewErasure } from './erasure.js';
import { expiryForecast } from './expiry.js';
import { continueMasking, maskingProgress, requestMasking } from './mask-stored.js';
import { trialMasker } from './masking.js';
import { changePrivacy, checkPrivacy, privacyOf, startMasking } from './settings.js';

const MASKING_IN_A_REQUEST_MS = 4000;

function linesOf(text = ''): string[] {
  return [...new Set(text.split(/[\r\n]+/).map((line) => line.trim()))].filter(Boolean);
}

function readForm({ secrets, personal, fields, patterns, expire_days = '' }: PrivacyForm): Privacy {
  return checkPrivacy({
    secrets: !!secrets,
    personal: !!personal,
    fields: linesOf(fields?.replaceAll(',', '\n')),
    patterns: linesOf(patterns),
    expire_days: expire_days.trim() ? Number(expire_days) : null,
  });
}

function toForm({ secrets, personal, fields, patterns, expire_days }: Privacy): PrivacyForm {
  return {
    ...(secrets && { secrets: 'on' }),
    ...(personal && { personal: 'on' }),
    fields: fields.join('\n'),
    patterns: patterns.join('\n'),
    expire_days: String(expire_days ?? ''),
  };
}

async function describeStored(scope: Scope) {
  return { interactions: await totalInteractions(scope), ...(await maskingProgress(scope)) };
}

async function settingsPage({ scope, request }: PageContext, problem?: string) {
  const privacy = await privacyOf(scope);
  return (
    <PrivacyPage
      form={toForm(privacy)}
      stored={await describeStored(scope)}
      forecast={privacy.expire_days ? await expiryForecast(scope, privacy.expire_days) : undefined}
      done={(['saved', 'masked'] as const).find((name) => name in request.query)}
      problem={problem}
    />
  );
}

/** A small project is done at once. The workers do the rest of a large one. */
async function maskStored(context: PageContext) {
  const { scope, response, paths } = context;
  try {
    await requestMasking(scope);
  } catch (error) {
    return settingsPage(context, formProblem(response, error));
  }
  await continueMasking(scope, MASKING_IN_A_REQUEST_MS);
  return { redirect: withQuery(paths.at('privacy'), { masked: 1 }) };
}

async function save({ scope, request, response, paths }: PageContext) {
  const form = textFields(request);
  const page = { form, stored: await describeStored(scope) };
  try {
    const privacy = readForm(form);
    if (form.try) return <PrivacyPage {...page} masked={trialMasker(privacy).text(form.sample ?? '')} />;
    const [days, before] = [privacy.expire_days, (await privacyOf(scope)).expire_days ?? Infinity];
    const isUnconfirmed = days !== null && days < before && form.confirmed !== form.expire_days;
    const due = isUnconfirmed ? (await expiryForecast(scope, days)).due : 0;
    if (due) return <PrivacyPage {...page} toConfirm={due} />;
    await changePrivacy(scope, privacy);
    return { redirect: withQuery(paths.at('privacy'), { saved: 1 }) };
  } catch (error) {
    return <PrivacyPage {...page} problem={formProblem(response, error)} />;
  }
}

async function erase({ scope, response }: PageContext, typed = '', confirmed = false) {
  // The link from an interaction gives its id exactly, spaces included.
  const ids = /[\r\n]/.test(typed) || !typed.trim() ? linesOf(typed) : [typed];
  const page = { ids: typed, compacts: await compactsByItself(scope.db) };
  try {
    const targets = await previewErasure(scope, ids);
    if (confirmed) await eraseInteractions(scope, ids);
    const erased = { at: new Date(), expired: false };
    return <ErasePage {...page} targets={confirmed ? targets.map((one) => ({ ...one, erased })) : targets} />;
  } catch (error) {
    return <ErasePage {...page} targets={[]} problem={formProblem(response, error)} />;
  }
}

/** `rebuildTraces` turns waiting spans into interactions, so that an erasure finds them too. */
export const privacyPages = (rebuildTraces: (scope: Scope) => Promise<void>) =>
  Router()
    .get(
      '/privacy',
      handle('manage', (context) => settingsPage(context)),
    )
    .post('/privacy/mask', handle('manage', maskStored))
    .post('/privacy', handle('manage', save))
    .post(
      '/privacy/start',
      handle('manage', async ({ scope, paths }) => {
        await startMasking(scope);
        return { redirect: paths.at() };
      }),
    )
    .get(
      '/privacy/erase',
      handle('manage', (context) => {
        const { ids } = context.request.query;
        return erase(context, typeof ids === 'string' ? ids : '');
      }),
    )
    .post(
      '/privacy/erase',
      handle('manage', async (context) => {
        const { ids, confirmed } = textFields(context.request);
        if (confirmed === 'yes') await rebuildTraces(context.scope);
        return erase(context, ids, confirmed === 'yes');
      }),
    );
