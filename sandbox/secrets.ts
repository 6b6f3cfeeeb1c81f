const SECRET_FOLDER = /^\.(ssh|aws|gnupg|kube|azure|secrets)$/;
const SOURCE_FILE = /\.(pyi?|[cm]?[jt]sx?|go|rs|java|kt|rb|php|cs|c|h|cpp|md|rst)$/;
const TEMPLATE = /[._-](example|sample|template|dist|defaults)(\.|$)/;
const SECRET_NAMES: RegExp[] = [
  /^\.env([._-].*|rc)?$/,
  /\.env$/,
  /^[._]netrc$/,
  /^\.(pypirc|npmrc|pgpass|htpasswd|git-credentials|dockercfg|boto|s3cfg|my\.cnf|vault-token|dev\.vars|flaskenv)$/,
  /^id_(rsa|dsa|ecdsa|ed25519)(?!.*\.pub$)/,
  /\.(pem|key|p8|p12|pfx|ppk|jks|keystore|kdbx|tfvars|tfstate|tfstate\.backup)$/,
  /^\.?(.*[._-])?(credentials|secrets?)(\.\w+)?\.(json|ya?ml|toml|ini|cfg|conf|txt|csv|xml|properties)$/,
  /^\.?(credentials|secrets|kubeconfig)$/,
  /^(client[_-]secret|service[_-]?account).*\.json$/,
];

/** Whether a file's name marks it as holding secrets. Ask about files only: a folder `.env` is often a virtualenv. */
export function isSecretFile(relativePath: string): boolean {
  const parts = relativePath.toLowerCase().split(/[\\/]/);
  const name = parts.at(-1) ?? "";
  if (parts.some((part) => SECRET_FOLDER.test(part))) return true;
  if (parts.slice(-2).join("/") === ".docker/config.json") return true;
  if (SOURCE_FILE.test(name) || TEMPLATE.test(name)) return false;
  return SECRET_NAMES.some((pattern) => pattern.test(name));
}
