use std::path::Path;

use automode_core::{is_listed, secrets};

use super::names::Folded;
use super::{Unreadable, read_text};

/// Directories in which everything is a credential or points to one.
const STORES: &str = ".ssh .aws .azure .gnupg .kube .password-store .oci .secrets .config/gcloud .config/gh \
    .config/glab-cli .config/hub .config/op .config/doctl .config/rclone .config/sops .config/stripe .config/heroku \
    .config/netlify .config/github-copilot .config/configstore .config/.wrangler .wrangler/config .fly \
    .pulumi/credentials.json .local/share/keyrings .local/share/com.vercel.cli library/keychains library/cookies \
    microsoft/credentials .mozilla/firefox .config/google-chrome .config/chromium .config/bravesoftware \
    application␣support/google/chrome application␣support/firefox google/chrome/user␣data .electrum .bitcoin \
    .ethereum/keystore .config/solana playwright/.auth library/messages .thunderbird .config/1password .config/slack \
    .config/discord run/secrets etc/kubernetes/pki etc/ssl/private etc/letsencrypt etc/wireguard \
    networkmanager/system-connections";
const FILES: &str = ".netrc _netrc .git-credentials .pgpass .my.cnf .mylogin.cnf .pypirc .vault-token .vault_pass \
    .s3cfg .boto .htpasswd .dev.vars .databrickscfg .terraformrc .dockercfg .docker/config.json .cargo/credentials \
    .cargo/credentials.toml .gem/credentials .m2/settings.xml .gradle/gradle.properties .composer/auth.json \
    composer/auth.json containers/auth.json credentials.tfrc.json huggingface/token .claude.json .credentials.json \
    .codex/auth.json .gemini/oauth_creds.json opencode/auth.json automode/config.toml .bash_history .zsh_history \
    .psql_history .mysql_history fish_history consolehost_history.txt etc/shadow etc/gshadow etc/krb5.keytab \
    .python_history .node_repl_history .rediscli_history .kaggle/kaggle.json .dbt/profiles.yml .pg_service.conf \
    .snowflake/connections.toml .snowsql/config .railway/config.json .sentryclirc .msmtprc .authinfo \
    cookies.txt etc/kubernetes/admin.conf k3s/k3s.yaml kubeconfig wallet.dat wp-config.php";
const SSH_KEYS: &[&str] = &["id_rsa", "id_dsa", "id_ecdsa", "id_ed25519"];
/// How the name of a file ends if it holds one secret, and of many a file that holds none.
const SECRET_WORDS: &str = "key keys apikey token tokens password passwords passwd auth";
const EXTENSIONS: &str = "key p12 pfx p8 jks keystore kdbx ppk ovpn keytab tfstate kubeconfig";
/// Files that hold a secret in some projects and none in others, so their content decides.
const DOUBTFUL: &str = ".npmrc .yarnrc.yml .envrc pip.conf nuget.config local.properties local.settings.json";
const DOUBTFUL_EXTENSIONS: &str = "pem tfvars";
/// What a settings file, or the directory that it is in, is called when it is meant for secrets.
const STEMS: &str = "secret secrets credential credentials creds service-account service_account serviceaccount";
const SETTINGS_EXTENSIONS: &str = "json yaml yml toml ini cfg conf txt properties xml csv";
const TEMPLATE_WORDS: &str = "example examples sample template tpl tmpl defaults schema enc encrypted sops sealed";
/// These mark a template or a public part too, but inside a name they may mean anything: `pub-sub-credentials.json`.
const AMBIGUOUS_WORDS: &str = "dist external pub";

/// Whether a path is a directory of credentials, or lies in one.
pub fn is_credential_store(path: &Path) -> bool {
    Folded::new(path).passes_through(STORES)
}

/// Whether a path is named like a file of real environment settings: `.env.local` is, `.env.example` is not.
pub fn is_dotenv(path: &Path) -> bool {
    let folded = Folded::new(path);
    is_dotenv_name(&folded) && !is_template(&folded)
}

/// Whether a path is named like the pattern for such a file.
pub fn is_dotenv_template(path: &Path) -> bool {
    let folded = Folded::new(path);
    is_dotenv_name(&folded) && is_template(&folded)
}

/// Whether a path is named like a file of settings, in whatever language.
pub fn is_settings(path: &Path) -> bool {
    let folded = Folded::new(path);
    !folded.name().trim_start_matches('.').contains('.')
        || folded.has_extension(SETTINGS_EXTENSIONS)
        || folded.has_word("settings config secret secrets credentials env keys")
}

/// Whether a file holds credentials. It is read only where its name leaves that open.
pub fn is_credential(path: &Path) -> bool {
    let folded = Folded::new(path);
    if folded.passes_through(STORES) {
        return folded.extension() != "pub";
    }
    if is_template(&folded) {
        let is_doubtful = !folded.has_word(TEMPLATE_WORDS) && !folded.has_extension(AMBIGUOUS_WORDS);
        let is_named_so = || is_dotenv_name(&folded) || is_secret_settings(&folded);
        return is_doubtful && is_named_so() && read_text(path).is_ok_and(|text| has_secret(&text));
    }
    if folded.is_named(DOUBTFUL) || folded.has_extension(DOUBTFUL_EXTENSIONS) {
        return read_text(path).map_or_else(|error| error != Unreadable::Special, |text| has_secret(&text));
    }
    let is_named_so = folded.passes_through(FILES)
        || folded.has_extension(EXTENSIONS)
        || folded.name().contains(".tfstate.")
        || (SSH_KEYS.iter().any(|key| folded.name().starts_with(key)) && !is_code(&folded))
        || (folded.is_under("proc") && folded.name() == "environ");
    // A virtual environment is often called `.env`, and a package `credentials`.
    is_named_so
        || ((is_dotenv_name(&folded) || is_secret_settings(&folded)) && !path.is_dir())
        || is_lone_secret(path, &folded)
}

/// `.openai_api_key`, `deploy_key` or `token.json`, but not the design tokens in `tokens.json`.
fn is_lone_secret(path: &Path, folded: &Folded) -> bool {
    let has_extension = folded.has_extension(SETTINGS_EXTENSIONS);
    let stem = if has_extension { folded.words().nth_back(1) } else { folded.words().next_back() };
    if !stem.is_some_and(|word| is_listed(SECRET_WORDS, word)) {
        return false;
    }
    let is_one_value = |text: &str| text.trim().len() >= 8 && !text.trim().contains([' ', '\n', '{', '[']);
    match read_text(path) {
        Ok(text) => has_secret(&text) || is_one_value(&text) || folded.name() == "passwords.txt",
        Err(error) => error == Unreadable::Missing && folded.name().starts_with('.') && !has_extension,
    }
}

fn is_code(path: &Folded) -> bool {
    path.has_extension("js mjs cjs ts mts py rb go rs md")
}

fn is_dotenv_name(path: &Folded) -> bool {
    let name = path.name();
    let is_named_so = name.starts_with(".env-") || name.starts_with(".env_") || name.contains(".env.");
    (is_named_so || path.extension() == "env") && !is_code(path)
}

fn is_template(path: &Folded) -> bool {
    path.has_word(TEMPLATE_WORDS) || path.has_word(AMBIGUOUS_WORDS)
}

fn is_secret_settings(path: &Folded) -> bool {
    let name = path.name().trim_start_matches('.');
    if name.contains('.') && !path.has_extension(SETTINGS_EXTENSIONS) {
        return false;
    }
    let stem = name.split('.').next().unwrap_or_default();
    let is_suffixed =
        |word: &str| stem.strip_suffix(word).is_some_and(|head| head.is_empty() || head.ends_with(['-', '_']));
    let parent = path.as_str().rsplit('/').nth(1).unwrap_or_default();
    let is_cloud_key =
        ["client_secret", "serviceaccountkey", "firebase-adminsdk"].iter().any(|mark| stem.contains(mark));
    STEMS.split_ascii_whitespace().any(is_suffixed) || matches!(parent, "secrets" | "credentials") || is_cloud_key
}

fn has_secret(text: &str) -> bool {
    text.contains("PRIVATE KEY") || text.contains("_auth=") || !secrets::find(text).is_empty()
}
