use std::path::Path;

use automode_core::secrets;

use super::names::{Folded, is_listed};
use super::{Unreadable, read_text};

/// Directories in which everything is a credential or points to one.
const STORES: &str = ".ssh .aws .azure .gnupg .kube .password-store .oci .secrets .config/gcloud .config/gh \
    .config/glab-cli .config/hub .config/op .config/doctl .config/rclone .config/sops .config/stripe .config/heroku \
    .config/netlify .config/github-copilot .config/configstore .config/.wrangler .wrangler/config .fly .pulumi/credentials.json \
    .local/share/keyrings .local/share/com.vercel.cli library/keychains library/cookies microsoft/credentials \
    .mozilla/firefox .config/google-chrome .config/chromium .config/bravesoftware application␣support/google/chrome \
    application␣support/firefox google/chrome/user␣data .electrum .bitcoin .ethereum/keystore .config/solana \
    run/secrets etc/ssl/private etc/letsencrypt etc/wireguard networkmanager/system-connections";
const FILES: &str = ".netrc _netrc .git-credentials .pgpass .my.cnf .mylogin.cnf .pypirc .vault-token .vault_pass \
    .s3cfg .boto .htpasswd .dev.vars .databrickscfg .terraformrc .dockercfg .docker/config.json .cargo/credentials \
    .cargo/credentials.toml .gem/credentials .m2/settings.xml .gradle/gradle.properties .composer/auth.json \
    composer/auth.json credentials.tfrc.json huggingface/token .claude.json .credentials.json .codex/auth.json \
    .gemini/oauth_creds.json opencode/auth.json automode/config.toml .bash_history .zsh_history .psql_history \
    .mysql_history fish_history consolehost_history.txt etc/shadow etc/gshadow etc/krb5.keytab \
    id_rsa id_dsa id_ecdsa id_ed25519 id_ecdsa_sk id_ed25519_sk kubeconfig wallet.dat wp-config.php";
const EXTENSIONS: &str = "key p12 pfx p8 jks keystore kdbx ppk ovpn keytab tfstate kubeconfig";
/// Files that hold a secret in some projects and none in others, so their content decides.
const DOUBTFUL: &str = ".npmrc .yarnrc.yml .envrc pip.conf nuget.config local.properties local.settings.json";
const DOUBTFUL_EXTENSIONS: &str = "pem tfvars";
/// What a settings file, or the directory that it is in, is called when it is meant for secrets.
const STEMS: &[&str] = &[
    "secret",
    "secrets",
    "credential",
    "credentials",
    "creds",
    "service-account",
    "service_account",
    "serviceaccount",
];
const SETTINGS_EXTENSIONS: &str = "json yaml yml toml ini cfg conf txt properties xml csv";
const TEMPLATE_WORDS: &str = "example examples sample template tpl tmpl dist defaults schema enc encrypted sops pub";

/// Whether a path is a directory of credentials, or lies in one.
pub fn is_credential_store(path: &Path) -> bool {
    Folded::new(path).passes_through(STORES)
}

/// Whether a path is named like a file of real environment settings: `.env.local` is, `.env.example` is not.
pub fn is_dotenv(path: &Path) -> bool {
    let folded = Folded::new(path);
    is_dotenv_name(&folded) && !is_template(&folded)
}

/// Whether a file holds credentials. It is read only where its name leaves that open.
pub fn is_credential(path: &Path) -> bool {
    let folded = Folded::new(path);
    if folded.passes_through(STORES) {
        return folded.extension() != "pub";
    }
    if is_template(&folded) {
        return false;
    }
    if folded.is_named(DOUBTFUL) || folded.has_extension(DOUBTFUL_EXTENSIONS) {
        return read_text(path).map_or_else(|error| error != Unreadable::Special, |text| has_secret(&text));
    }
    let is_named_so = folded.passes_through(FILES)
        || folded.has_extension(EXTENSIONS)
        || folded.name().contains(".tfstate.")
        || (folded.is_under("proc") && folded.name() == "environ");
    // A virtual environment is often called `.env`, and a package `credentials`.
    is_named_so || ((is_dotenv_name(&folded) || is_secret_settings(&folded)) && !path.is_dir())
}

fn is_dotenv_name(path: &Folded) -> bool {
    let name = path.name();
    let is_code = path.has_extension("js mjs cjs ts mts py rb go rs md");
    (name.starts_with(".env.") || name.starts_with(".env-") || name.starts_with(".env_") || path.extension() == "env")
        && !is_code
}

fn is_template(path: &Folded) -> bool {
    path.name().split(['.', '-', '_']).any(|word| is_listed(TEMPLATE_WORDS, word))
}

fn is_secret_settings(path: &Folded) -> bool {
    let name = path.name().trim_start_matches('.');
    if name.contains('.') && !path.has_extension(SETTINGS_EXTENSIONS) {
        return false;
    }
    let stem = name.split('.').next().unwrap_or_default();
    let is_suffixed =
        |word: &&str| stem.strip_suffix(*word).is_some_and(|head| head.is_empty() || head.ends_with(['-', '_']));
    let parent = path.as_str().rsplit('/').nth(1).unwrap_or_default();
    let is_cloud_key =
        ["client_secret", "serviceaccountkey", "firebase-adminsdk"].iter().any(|mark| stem.contains(mark));
    STEMS.iter().any(is_suffixed) || matches!(parent, "secrets" | "credentials") || is_cloud_key
}

fn has_secret(text: &str) -> bool {
    text.contains("PRIVATE KEY") || text.contains("_auth=") || !secrets::find(text).is_empty()
}
