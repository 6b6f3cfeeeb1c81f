const LIBRARIES: string[] = ["/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64", "/nix/store"];

// Never /etc whole: it holds password hashes, private keys and registry tokens.
const SETTINGS: string[] = [
  "ld.so.cache",
  "alternatives",
  "localtime",
  "timezone",
  "passwd",
  "group",
  "nsswitch.conf",
  "hosts",
  "services",
  "protocols",
  "mime.types",
  "os-release",
  "ssl/openssl.cnf",
  "ssl/certs",
  "ssl/cert.pem",
  "pki/tls/openssl.cnf",
  "pki/tls/certs",
  "pki/ca-trust",
  "crypto-policies",
].map((name) => `/etc/${name}`);

const NAME_LOOKUP: string[] = ["/etc/resolv.conf", "/etc/host.conf", "/etc/gai.conf"];

const MACOS: string[] = [
  "/System/Library",
  "/System/Cryptexes",
  "/System/Volumes/Preboot/Cryptexes",
  "/Library/Apple",
  "/Library/Frameworks",
  "/Library/Developer/CommandLineTools",
  "/private/var/db/dyld",
  "/private/var/db/timezone",
  "/private/var/select",
  "/opt/homebrew/Cellar",
  "/opt/homebrew/lib",
  "/opt/homebrew/opt",
  "/opt/homebrew/etc/openssl@3/openssl.cnf",
];

/** What every process may read without listing it. */
export function systemPaths(network: boolean): string[] {
  return [...LIBRARIES, ...SETTINGS, ...(network ? NAME_LOOKUP : []), ...(process.platform === "darwin" ? MACOS : [])];
}
