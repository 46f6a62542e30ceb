import { createContext } from 'preact';
import { useContext } from 'preact/hooks';
import type { Need } from '../../server/core/access.js';
import { pathsOf, type Paths } from './paths.js';

/** What the page layout needs to know about the caller and the project. */
export interface LayoutData {
  /** Absent on pages outside any project. */
  project?: string;
  projects: string[];
  /** Who is signed in. Absent on a server without accounts. */
  person?: string;
  /** May create projects and load the demo. */
  serverAdmin?: boolean;
  /** Absent on a server without single sign-on. */
  sso?: { only: boolean };
  can: (need: Need) => boolean;
}

export const EMPTY_LAYOUT: LayoutData = { projects: [], can: () => false };
export const LayoutContext = createContext(EMPTY_LAYOUT);

export function useLayout(): LayoutData {
  return useContext(LayoutContext);
}

/** For leaving out the links and buttons that would be refused. */
export function useCan(): LayoutData['can'] {
  return useContext(LayoutContext).can;
}

export function usePaths(): Paths {
  return pathsOf(useContext(LayoutContext).project ?? '');
}
