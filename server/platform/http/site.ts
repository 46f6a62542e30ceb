import { isIP } from 'node:net';
import { hostname } from 'node:os';
import type { Request } from 'express';
import { isLoopback, type SiteSettings } from '../site-settings.js';

/** The settings of a server that is listening. */
interface Site extends SiteSettings {
  origin: string;
  hosts: string[];
  /** It listens beyond loopback. */
  exposed: boolean;
}

export function httpUrl(host: string, port: number): string {
  return `http://${host.includes(':') ? `[${host}]` : host}:${port}`;
}

export function siteAt(settings: SiteSettings, host: string, port: number): Site {
  const everywhere = ['0.0.0.0', '::', ''].includes(host);
  const url = new URL(settings.origin ?? httpUrl(everywhere ? hostname() : host, port));
  const hosts = [url.hostname, host.toLowerCase(), ...(settings.hosts ?? [])].filter(Boolean);
  return { ...settings, origin: url.origin, hosts, exposed: !isLoopback(host) };
}

export function siteOf(request: Request): Site {
  return request.app.locals.site as Site;
}

/** A name by which other machines could reach the server, directly or through a proxy. */
export function externalHostname({ origin, hosts = [] }: SiteSettings, host: string): string | undefined {
  const names = [host || '::', ...(origin ? [new URL(origin).hostname] : []), ...hosts];
  return names.find((name) => !isLoopback(name));
}

/** DNS rebinding needs a host name, so numeric addresses are safe. Health checks use them. */
export function isKnownHost({ hosts, exposed }: Site, host: string): boolean {
  const numeric = isIP(host.replace(/^\[(.*)\]$/, '$1')) > 0;
  return isLoopback(host) || hosts.includes(host.toLowerCase()) || (exposed && numeric);
}
