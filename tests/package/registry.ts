/** The variables by which this machine reaches the npm registry, for processes that otherwise start with none. */
export const REGISTRY_ACCESS = Object.fromEntries(
  Object.entries(Deno.env.toObject()).filter(([name]) =>
    /^(?:npm_config_registry|(?:https?|no)_proxy|NODE_EXTRA_CA_CERTS|SSL_CERT_FILE|DENO_CERT|DENO_TLS_CA_STORE)$/i.test(
      name,
    )
  ),
);
