import { createContext } from 'preact';
import { useContext } from 'preact/hooks';
import type { Need } from '../../server/core/access.js';
import { pathsOf, type Paths } from './paths.js';

/** What the page layout needs to know about the caller and the project. */
export interface Frame {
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

export const NO_FRAME: Frame = { projects: [], can: () => false };
export const FrameContext = createContext(NO_FRAME);

export function useFrame(): Frame {
  return useContext(FrameContext);
}

/** For leaving out the links and buttons that would be refused. */
export function useCan(): Frame['can'] {
  return useContext(FrameContext).can;
}

export function usePaths(): Paths {
  return pathsOf(useContext(FrameContext).project ?? '');
}
