//! The well-known names of files that hold credentials. `docs/secrets.md` lists them for users.

use std::ffi::OsStr;
use std::path::Path;

use crate::pattern::glob::dir_bytes;
use crate::sys::{Kind, Listing};

/// The size of the buffer in which a file's name is put in lower case. No file system has longer
/// names.
const NAME_BYTES: usize = 255;

/// Which file names count as secret in one directory. Names such as `.env` do everywhere, and some
/// directories add more.
#[derive(Clone, Copy, Debug)]
pub(crate) enum SecretNames {
    Usual,
    /// The directory is one such as `.ssh` or `.gnupg`, where nearly every file is a key.
    Keys,
    /// The directory is a program's own, such as `.aws`, where files with these ordinary names hold
    /// its tokens.
    Also(&'static [&'static str]),
}

impl SecretNames {
    /// Chooses the secret names for the directory `dir`, whose path has a `/` after each component.
    pub(crate) fn in_dir(dir: &[u8]) -> Self {
        let dir = dir.to_ascii_lowercase();
        let mut names = dir.rsplit(|&byte| byte == b'/').skip(1);
        if names.clone().any(|name| name == b".ssh" || name == b".gnupg") {
            return Self::Keys;
        }
        if dir.ends_with(b"/.aws/sso/cache/") || dir.ends_with(b"/.aws/cli/cache/") {
            return Self::Keys;
        }
        if dir.ends_with(b"/.kiro/settings/") {
            return Self::Also(&["mcp.json"]);
        }
        match names.next().unwrap_or_default() {
            b".aws" | b".gem" | b".cargo" => Self::Also(&["credentials", "credentials.toml"]),
            b".kube" => Self::Also(&["config"]),
            b".docker" => Self::Also(&["config.json"]),
            b".codex" | b".composer" | b"opencode" => Self::Also(&["auth.json"]),
            b".gemini" | b".qwen" => Self::Also(&["oauth_creds.json"]),
            b".claude" => Self::Also(&["settings.local.json"]),
            b".cursor" | b".vscode" | b".roo" | b".amazonq" => {
                Self::Also(&["mcp.json", "sftp.json"])
            }
            b".azure" => Self::Also(&["accesstokens.json", "msal_token_cache.json"]),
            b".m2" => Self::Also(&["settings.xml", "settings-security.xml"]),
            b".gradle" => Self::Also(&["gradle.properties"]),
            b".bundle" => Self::Also(&["config"]),
            b"doctl" => Self::Also(&["config.yaml"]),
            b"github-copilot" => Self::Also(&["apps.json", "hosts.json"]),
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

/// Whether the file at the absolute `path` has a secret name.
pub(crate) fn is_secret_file(path: &Path) -> bool {
    let (Some(dir), Some(name)) = (path.parent(), path.file_name()) else { return false };
    SecretNames::in_dir(&dir_bytes(dir)).contains(name.as_encoded_bytes())
}

/// The symbolic links in `listing` that have secret names. The files that they lead to count as
/// secret too.
pub(crate) fn secret_links<'a>(
    dir: &'a Path,
    listing: &'a Listing,
) -> impl Iterator<Item = &'a OsStr> {
    let links = (0..listing.len()).filter(|&index| listing.kind(index) == Kind::Link);
    links.map(|index| listing.name(index)).filter(|name| is_secret_file(&dir.join(name)))
}

/// Whether a file is named as a private key, or as Terraform's state. These are secret even if they
/// look like templates: `example.com.key` is a real key.
fn is_key_or_state(stem: &[u8], extension: &[u8]) -> bool {
    match extension {
        b"pem" | b"key" | b"p8" | b"p12" | b"pfx" | b"ppk" | b"jks" | b"keystore" | b"kdbx"
        | b"tfstate" | b"kubeconfig" | b"pkcs8" | b"pkcs12" | b"keypair" | b"keyring"
        | b"keytab" | b"private_key" | b"ovpn" | b"publishsettings" | b"pubxml" | b"netrc" => true,
        b"" => is_ssh_key(stem),
        b"txt" => stem.starts_with(b"id_") && is_ssh_key(stem),
        _ => false,
    }
}

fn is_secret_settings(name: &[u8], stem: &[u8], extension: &[u8]) -> bool {
    // Such as `.env.local` and `.env-production`.
    if matches!(name, [b'.', b'e', b'n', b'v', b'.' | b'-' | b'_' | b' ', ..]) {
        return true;
    }
    match extension {
        b"env" | b"tfvars" | b"secret" | b"secrets" | b"credentials" => true,
        b"local" | b"dev" | b"development" | b"staging" | b"prod" | b"production" => {
            stem.ends_with(b".env")
        }
        b"json" if is_cloud_key(stem) => true,
        b"json" | b"toml" | b"yaml" | b"yml" | b"ini" | b"properties" => {
            let has_secrets = stem.split(|&byte| byte == b'.').any(|word| word == b"secrets");
            has_secrets || stem.ends_with(b".tfvars") || name.starts_with(b"kubeconfig.")
        }
        _ => name.starts_with(b".dev.vars."),
    }
}

/// Whether `stem` is a name under which a cloud console downloads a key. Only JSON files are
/// tested: a Kubernetes `service-account.yaml` holds no key.
fn is_cloud_key(stem: &[u8]) -> bool {
    let starts: [&[u8]; 3] = [b"client_secret", b"service-account", b"service_account"];
    let ends: [&[u8]; 5] = [
        b"service-account",
        b"service_account",
        b"serviceaccount",
        b"-credentials",
        b"_credentials",
    ];
    starts.iter().any(|start| stem.starts_with(start))
        || ends.iter().any(|end| stem.ends_with(end))
        || stem.windows(b"firebase-admin".len()).any(|part| part == b"firebase-admin")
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
            | b".flaskenv"
            | b".renviron"
            | b"env.local"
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
            | b"credentials.yaml"
            | b"credentials.yml"
            | b"secret.yaml"
            | b"secret.yml"
            | b"token.json"
            | b"credentials.tfrc.json"
            | b"application_default_credentials.json"
            | b"serviceaccountkey.json"
            | b"kubeconfig"
            | b".mcp.json"
            | b".claude.json"
            | b"mcp_config.json"
            | b"claude_desktop_config.json"
            | b"cline_mcp_settings.json"
            | b"local.settings.json"
            | b"appsettings.local.json"
            | b"connectionstrings.config"
            | b"key.properties"
            | b"keystore.properties"
            | b"signing.properties"
            | b"wp-config.php"
            | b"secret_token.rb"
            | b"credentials.xml"
            | b"filezilla.xml"
            | b"recentservers.xml"
            | b"sftp-config.json"
            | b".ftpconfig"
            | b".remote-sync.json"
            | b".sentryclirc"
            | b".databrickscfg"
            | b".msmtprc"
            | b".esmtprc"
            | b".vault_pass"
            | b".vault-pass"
            | b".vault_password"
            | b".vault_pass.txt"
            | b"rclone.conf"
            | b"pgpass.conf"
            | b"htpasswd"
            | b".history"
            | b".python_history"
            | b".node_repl_history"
            | b".irb_history"
            | b".sqlite_history"
            | b".rediscli_history"
    )
}

/// Whether a file is named as a template or a type declaration, such as `.env.example`. These are
/// made to be shared.
fn is_template(name: &[u8]) -> bool {
    let markers: [&[u8]; 8] =
        [b"example", b"sample", b"template", b"tmpl", b"tpl", b"dist", b"defaults", b"schema"];
    name.ends_with(b".d.ts")
        || name.split(|byte| b".-_".contains(byte)).any(|word| markers.contains(&word))
}

/// `name` without the marks of a backup copy, such as `~` and `.bak`, since a copy of a secret file
/// is secret too.
fn without_backup_marks(mut name: &[u8]) -> &[u8] {
    while let Some(original) = without_last_mark(name) {
        name = original;
    }
    name
}

fn without_last_mark(name: &[u8]) -> Option<&[u8]> {
    match name {
        [b'#', inner @ .., b'#'] | [inner @ .., b'~'] => return Some(inner),
        _ => {}
    }
    let start = name.iter().rposition(|byte| b". -_".contains(byte)).filter(|&start| start > 0)?;
    // A number or a date may follow a mark, as in `.bak2`, or be one, as in `.2024-05-01`.
    let word = &name[start + 1..];
    let letters = word.iter().rposition(|byte| !byte.is_ascii_digit()).map_or(0, |last| last + 1);
    match &word[..letters] {
        b"" | b"bak" | b"backup" | b"old" | b"orig" | b"save" | b"copy" => Some(&name[..start]),
        _ => None,
    }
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
        let secrets = ".Renviron secret.yaml .kiro/settings/mcp.json \
            .env .ENV .env.local .env-prod prod.env .env.bak .env~ id_rsa id_rsa.old \
            id_ed25519_work deploy_rsa tls.key example.com.pem .netrc .npmrc terraform.tfstate.backup \
            .ssh/github .aws/credentials .kube/config client_secret_1.json secrets.yml \
            example.com.p12 .ssh/example.com .ssh/work/github .AWS/credentials #.env# id_rsa.txt \
            prod.env.local secrets.prod.yaml terraform.tfstate.1700.backup \
            shop-1a-firebase-adminsdk-x9-7b.json live.secrets.toml local.settings.json .mcp.json \
            .cursor/mcp.json id_rsa.bak.old id_ed25519.old~ tls.key.2024-05-01 .netrc.bak2 .npmrc_old \
            deploy_ed25519 gcp-credentials.json key.properties office.ovpn .secrets .dev.vars.live";
        for path in secrets.split_whitespace() {
            assert!(is_secret(path), "{path}");
        }
        let others = ".env.example .env.local.sample example.env .env.dist .env.d.ts env.ts env \
            .environment id_rsa.pub id_rsa.go key.rs keys .ssh/config .ssh/a.pub credentials \
            credentials.go config secrets.py terraform.tfvars.example secrets.example.yml \
            service-account.yaml tls.key.example id_rsa.pub.bak settings.json mcp.json \
            firebase.json secrets-manager.yml live.secrets.example.toml old 2024 key.1 env.old";
        for path in others.split_whitespace() {
            assert!(!is_secret(path), "{path}");
        }
    }
}
