//! The well-known names of files that hold credentials. `docs/tools.md` lists them for users.

/// No file system has longer names.
const NAME_BYTES: usize = 255;

/// Tells the secret files of one directory.
#[derive(Clone, Copy, Debug)]
pub(crate) enum SecretNames {
    Usual,
    /// In or below `.ssh` or `.gnupg`, nearly every file is a key.
    Keys,
    /// A tool's own directory, where these common names hold its tokens.
    Also(&'static [&'static str]),
}

impl SecretNames {
    /// `dir` is a path with a `/` after each component.
    pub(crate) fn in_dir(dir: &[u8]) -> Self {
        let dir = dir.to_ascii_lowercase();
        let mut names = dir.rsplit(|&byte| byte == b'/').skip(1);
        if names.clone().any(|name| name == b".ssh" || name == b".gnupg") {
            return Self::Keys;
        }
        if dir.ends_with(b"/.aws/sso/cache/") || dir.ends_with(b"/.aws/cli/cache/") {
            return Self::Keys;
        }
        match names.next().unwrap_or_default() {
            b".aws" | b".gem" | b".cargo" => Self::Also(&["credentials", "credentials.toml"]),
            b".kube" => Self::Also(&["config"]),
            b".docker" => Self::Also(&["config.json"]),
            b".codex" | b".composer" => Self::Also(&["auth.json"]),
            b"gcloud" => Self::Also(&["credentials.db", "access_tokens.db"]),
            b"gh" => Self::Also(&["hosts.yml"]),
            _ => Self::Usual,
        }
    }

    #[inline]
    pub(crate) fn contains(self, name: &[u8]) -> bool {
        let mut buffer = [0; NAME_BYTES];
        let name = without_backup_marks(lower_case(name, &mut buffer));
        let is_special_here = match self {
            Self::Usual => false,
            Self::Keys => {
                let is_setting = matches!(name, b"config" | b"known_hosts" | b"authorized_keys");
                !is_setting && !name.ends_with(b".pub") && !name.ends_with(b".conf")
            }
            Self::Also(names) => names.iter().any(|other| other.as_bytes() == name),
        };
        let (stem, extension) = match name.iter().rposition(|&byte| byte == b'.') {
            Some(dot) => (&name[..dot], &name[dot + 1..]),
            None => (name, &b""[..]),
        };
        is_special_here
            || is_key_or_state(stem, extension)
            || is_credentials_file(name)
            || (is_secret_settings(name, stem, extension) && !is_template(name))
    }
}

/// These are secret whatever else their name says: `example.com.key` is a real key.
fn is_key_or_state(stem: &[u8], extension: &[u8]) -> bool {
    match extension {
        b"pem" | b"key" | b"p8" | b"p12" | b"pfx" | b"ppk" | b"jks" | b"keystore" | b"kdbx"
        | b"tfstate" | b"kubeconfig" => true,
        b"" => is_ssh_key(stem),
        b"txt" => stem.starts_with(b"id_") && is_ssh_key(stem),
        // Terraform's backups have a time in their names.
        [b'0'..=b'9', ..] => stem.ends_with(b".tfstate"),
        _ => false,
    }
}

fn is_secret_settings(name: &[u8], stem: &[u8], extension: &[u8]) -> bool {
    // Such as `.env.local` and `.env-production`.
    if matches!(name, [b'.', b'e', b'n', b'v', b'.' | b'-' | b'_' | b' ', ..]) {
        return true;
    }
    match extension {
        b"env" | b"tfvars" => true,
        b"local" | b"dev" | b"development" | b"staging" | b"prod" | b"production" => {
            stem.ends_with(b".env")
        }
        b"json" | b"toml" | b"yaml" | b"yml" => {
            let starts: [&[u8]; 5] = [
                b"secrets.",
                b"kubeconfig.",
                b"client_secret",
                b"service-account",
                b"service_account",
            ];
            // A Kubernetes `service-account.yaml` holds no key.
            let starts = if extension == b"json" { &starts[..] } else { &starts[..2] };
            stem.ends_with(b".tfvars") || starts.iter().any(|start| name.starts_with(start))
        }
        _ => false,
    }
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
            | b".sh_history"
            | b"fish_history"
            | b".psql_history"
            | b".mysql_history"
            | b".credentials.json"
            | b"credentials.json"
            | b"credentials.tfrc.json"
            | b"application_default_credentials.json"
            | b"serviceaccountkey.json"
            | b"kubeconfig"
    )
}

/// Templates and type declarations, which are made to be shared.
fn is_template(name: &[u8]) -> bool {
    let markers: [&[u8]; 8] =
        [b"example", b"sample", b"template", b"tmpl", b"tpl", b"dist", b"defaults", b"schema"];
    name.ends_with(b".d.ts")
        || name.split(|byte| b".-_".contains(byte)).any(|word| markers.contains(&word))
}

/// An editor's or a person's copy of a secret is one too.
fn without_backup_marks(name: &[u8]) -> &[u8] {
    if let [b'#', inner @ .., b'#'] = name {
        return inner;
    }
    let suffixes: [&[u8]; 7] = [b"~", b".bak", b".backup", b".old", b".orig", b".save", b" copy"];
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
        let (dir, name) = path.rsplit_once('/').unwrap_or(("src", path));
        super::SecretNames::in_dir(format!("/{dir}/").as_bytes()).contains(name.as_bytes())
    }

    #[test]
    fn credentials_are_told_from_their_templates_and_from_source() {
        let secrets = ".env .ENV .env.local .env-prod prod.env .env.bak .env~ id_rsa id_rsa.old \
            id_ed25519_work deploy_rsa tls.key example.com.pem .netrc .npmrc terraform.tfstate.backup \
            .ssh/github .aws/credentials .kube/config client_secret_1.json secrets.yml \
            example.com.p12 .ssh/example.com .ssh/work/github .AWS/credentials #.env# id_rsa.txt \
            prod.env.local secrets.prod.yaml terraform.tfstate.1700.backup";
        for path in secrets.split_whitespace() {
            assert!(is_secret(path), "{path}");
        }
        let others = ".env.example .env.local.sample example.env .env.dist .env.d.ts env.ts env \
            .environment id_rsa.pub id_rsa.go key.rs keys .ssh/config .ssh/a.pub credentials \
            credentials.go config secrets.py terraform.tfvars.example secrets.example.yml \
            service-account.yaml tls.key.example";
        for path in others.split_whitespace() {
            assert!(!is_secret(path), "{path}");
        }
    }
}
