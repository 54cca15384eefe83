//! The well-known names of files that hold credentials. `docs/tools.md` lists them for users.

/// No file system has longer names.
const NAME_BYTES: usize = 255;

/// Whether the file `name` is likely to hold a secret. `dir` is the path of its directory, with a
/// `/` at its end.
pub(crate) fn is_secret(dir: &[u8], name: &[u8]) -> bool {
    let mut buffer = [0; NAME_BYTES];
    let name = without_backup_suffix(lower_case(name, &mut buffer));
    let dir_name = dir.rsplit(|&byte| byte == b'/').nth(1).unwrap_or_default();
    (has_secret_name(name) || is_secret_in(dir_name, name)) && !is_public(name)
}

fn has_secret_name(name: &[u8]) -> bool {
    let (stem, extension) = match memchr::memrchr(b'.', name) {
        Some(dot) => (&name[..dot], &name[dot + 1..]),
        None => (name, &b""[..]),
    };
    match extension {
        b"env" | b"pem" | b"key" | b"p8" | b"p12" | b"pfx" | b"ppk" | b"jks" | b"keystore"
        | b"kdbx" | b"tfstate" | b"tfvars" | b"kubeconfig" => true,
        b"json" if stem.starts_with(b"client_secret") || stem.ends_with(b".tfvars") => true,
        b"json" if stem.starts_with(b"service-account") || stem.starts_with(b"service_account") => {
            true
        }
        b"" if is_ssh_key(name) => true,
        _ => is_env_variant(name) || is_credentials_file(name),
    }
}

/// Such as `.env.local` and `.env-production`.
fn is_env_variant(name: &[u8]) -> bool {
    matches!(name, [b'.', b'e', b'n', b'v', b'.' | b'-' | b'_', ..])
}

fn is_ssh_key(name: &[u8]) -> bool {
    let kinds: [&[u8]; 4] = [b"id_rsa", b"id_dsa", b"id_ecdsa", b"id_ed25519"];
    kinds.iter().any(|kind| name.starts_with(kind) || name.ends_with(&kind[2..]))
        || (name.starts_with(b"ssh_host_") && name.ends_with(b"_key"))
}

fn is_credentials_file(name: &[u8]) -> bool {
    matches!(
        name,
        b".envrc"
            | b".dev.vars"
            | b".secrets"
            | b".netrc"
            | b"_netrc"
            | b".git-credentials"
            | b".npmrc"
            | b".pypirc"
            | b".pgpass"
            | b".my.cnf"
            | b".htpasswd"
            | b".dockercfg"
            | b".s3cfg"
            | b".boto"
            | b".vault-token"
            | b".terraformrc"
            | b".bash_history"
            | b".zsh_history"
            | b".credentials.json"
            | b"credentials.json"
            | b"credentials.tfrc.json"
            | b"application_default_credentials.json"
            | b"serviceaccountkey.json"
            | b"kubeconfig"
            | b"secrets.json"
            | b"secrets.toml"
            | b"secrets.yaml"
            | b"secrets.yml"
    )
}

/// Files whose name is common, but not in that directory.
fn is_secret_in(dir_name: &[u8], name: &[u8]) -> bool {
    match dir_name {
        b".ssh" => !matches!(name, b"config" | b"known_hosts" | b"authorized_keys"),
        b".gnupg" => !name.ends_with(b".conf"),
        b".aws" | b".gem" | b".cargo" => name.starts_with(b"credentials"),
        b".kube" => name == b"config",
        b".docker" => name == b"config.json",
        b".codex" | b".composer" => name == b"auth.json",
        b"gh" => name == b"hosts.yml",
        _ => false,
    }
}

/// Templates, public keys and type declarations, which are made to be shared.
fn is_public(name: &[u8]) -> bool {
    let is_marker = |word: &[u8]| {
        matches!(
            word,
            b"example"
                | b"sample"
                | b"template"
                | b"tmpl"
                | b"tpl"
                | b"dist"
                | b"defaults"
                | b"schema"
        )
    };
    name.ends_with(b".pub")
        || name.ends_with(b".d.ts")
        || name.split(|byte| b".-_".contains(byte)).any(is_marker) && !is_named_for_a_site(name)
}

/// `example.com.key` is a real key.
fn is_named_for_a_site(name: &[u8]) -> bool {
    name.ends_with(b".key") || name.ends_with(b".pem")
}

/// A copy of a secret is one too.
fn without_backup_suffix(name: &[u8]) -> &[u8] {
    let suffixes: [&[u8]; 6] = [b"~", b".bak", b".backup", b".old", b".orig", b".save"];
    suffixes.iter().find_map(|suffix| name.strip_suffix(*suffix)).unwrap_or(name)
}

fn lower_case<'a>(name: &[u8], buffer: &'a mut [u8; NAME_BYTES]) -> &'a [u8] {
    let lower = &mut buffer[..name.len().min(NAME_BYTES)];
    lower.copy_from_slice(&name[..lower.len()]);
    lower.make_ascii_lowercase();
    lower
}

#[cfg(test)]
mod tests {
    fn is_secret(path: &str) -> bool {
        let (dir, name) = path.split_once('/').unwrap_or(("src", path));
        super::is_secret(format!("/{dir}/").as_bytes(), name.as_bytes())
    }

    #[test]
    fn credentials_are_told_from_their_templates_and_from_source() {
        let secrets = ".env .ENV .env.local .env-prod prod.env .env.bak .env~ id_rsa id_rsa.old \
            id_ed25519_work deploy_rsa tls.key example.com.pem .netrc .npmrc terraform.tfstate.backup \
            .ssh/github .aws/credentials .kube/config client_secret_1.json secrets.yml";
        for path in secrets.split_whitespace() {
            assert!(is_secret(path), "{path}");
        }
        let others = ".env.example .env.local.sample example.env .env.dist .env.d.ts env.ts env \
            .environment id_rsa.pub id_rsa.go key.rs keys .ssh/config .ssh/a.pub credentials \
            credentials.go config secrets.py terraform.tfvars.example";
        for path in others.split_whitespace() {
            assert!(!is_secret(path), "{path}");
        }
    }
}
