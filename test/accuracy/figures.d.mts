import type { Judge } from '../../server/detectors/engine/judge.js';
import type { readInteractions } from '../../server/importers/index.js';
import type { readLabels } from '../../server/importers/labels.js';
import type { ratio } from '../../server/stats/interval.js';

export interface Parts {
  judge: Judge;
  readInteractions: typeof readInteractions;
  readLabels: typeof readLabels;
  ratio: typeof ratio;
}

export function measureFolder(folder: string, parts: Parts): Promise<string>;
