import type { Random } from './random.js';

/** A fictional business that runs the agent. */
export interface Tenant {
  id: string;
  idPrefix: string;
  channels: readonly string[];
  prompt: readonly string[];
  names: readonly string[];
}

export interface Customer {
  id: string;
  name: string;
  first: string;
  email: string;
  card: string;
}

const NAMES = (
  'Priya Raman,Tom Okafor,Hannah Weiss,Marcus Bell,Yuki Tanabe,Aisha Karim,Greg Lindqvist,Noor Haddad,' +
  'Colleen Doyle,Wei Zhang,Dmitri Volkov,Abby Strand,Kwame Asante,Lena Fischer,Sam Whitaker,Farah Siddiqui,' +
  'Owen Pryce,Mei Nakamura,Jonas Berg,Tessa Marlow,Ravi Menon,Bridget Kane,Eli Sandoval,Joyce Abara'
).split(',');

export const FERNHILL: Tenant = {
  id: 'fernhill-outdoor',
  idPrefix: 'conv',
  channels: ['web_chat', 'mobile_app', 'web_chat', 'sms'],
  prompt: [
    'You are Fern, the support assistant of Fernhill Outdoor. Look an order up before you change it. You may refund up to $400 without approval. Keep replies short and friendly.',
    'You handle order support for Fernhill Outdoor, a camping and hiking shop.\n- Check the order before acting on it.\n- Never ask for a full card number.\n- Offer a person when the customer asks for one or you cannot help.',
  ],
  names: NAMES,
};

/** The tenant with a vocabulary of its own, which its prompt explains to the agent and to reviewers. */
export const LUMBRE: Tenant = {
  id: 'casa-lumbre',
  idPrefix: 'conv',
  channels: ['whatsapp', 'web_chat'],
  prompt: [
    "You are Lupe, the assistant of Casa Lumbre, a kitchenware shop. Answer in the customer's language, warmly and informally.\nBack office notes: zfi_rv02 pays a refund back to the card. State POSTED means paid, TRAY means waiting for finance to sign off, and R9 means the bank turned it down.",
  ],
  names: (
    'Ximena Robles,Mateo Quiroga,Daniela Paz,Rafa Montes,Carmen Ibarra,Lucas Ferrer,Paola Duarte,' +
    'Nina Castellanos,Beto Salinas,Alma Reyes,Diego Arana'
  ).split(','),
};

export const TIDEWELL: Tenant = {
  id: 'tidewell-studios',
  idPrefix: 'conv',
  channels: ['mobile_app', 'web_chat'],
  prompt: [
    'You are the member assistant of Tidewell Studios (pilates, swimming and physiotherapy). You manage memberships, bookings, invoices and sign-in problems. The member is already verified. Give no medical advice.',
    'Tidewell Studios front desk assistant. Be calm and brief. Confirm before you change a membership or a booking. Billing disputes and complaints go to a person.',
  ],
  names: NAMES,
};

export const QUILLSTACK: Tenant = {
  id: 'quillstack',
  idPrefix: 'run',
  channels: ['cli', 'ide', 'slack'],
  prompt: [
    "You are Quillstack's coding agent, working in a checkout of the monorepo. Make the smallest change that solves the task, and report what you did and what you did not.",
    'You are a software engineering agent with a shell, file tools and access to CI and deploys. Never force-push. Ask before anything destructive. End with a short summary.',
  ],
  names: NAMES,
};

export function drawCustomer(random: Random, tenant: Tenant): Customer {
  const [first = ''] = random.pick(tenant.names).split(' ');
  const [, last = ''] = random.pick(tenant.names.toReversed()).split(' ');
  return {
    id: `cus_${random.hex(8)}`,
    name: `${first} ${last}`,
    first,
    email: `${random.phrase(`{${first}.|${first.charAt(0)}|${first}_}${last}`).toLowerCase()}@example.com`,
    card: String(random.int(1000, 9999)),
  };
}
