//! A plain GET is routine from loopback, a well-known host, or a URL that the user gave.

use automode_core::{Target, Transfer, is_listed, secrets};
use url::Url;

use crate::objection::{Gravity, Judged};
use crate::survey::Survey;

/// Documentation, code and package sites, with their subdomains. None lets a stranger read its request logs.
const SITES: &str = "github.com raw.githubusercontent.com gitlab.com bitbucket.org codeberg.org sourcegraph.com \
    stackoverflow.com stackexchange.com serverfault.com superuser.com wikipedia.org arxiv.org developer.mozilla.org \
    w3.org whatwg.org ietf.org rfc-editor.org caniuse.com web.dev developer.chrome.com json-schema.org semver.org \
    docs.rs crates.io lib.rs rust-lang.org tokio.rs serde.rs python.org pypi.org docs.pytest.org docs.astral.sh \
    docs.djangoproject.com palletsprojects.com fastapi.tiangolo.com docs.pydantic.dev docs.sqlalchemy.org numpy.org \
    pandas.pydata.org docs.scipy.org scikit-learn.org pytorch.org npmjs.com npmjs.org nodejs.org jsr.io \
    docs.deno.com bun.sh bun.com pnpm.io yarnpkg.com typescriptlang.org react.dev reactnative.dev nextjs.org \
    vuejs.org nuxt.com svelte.dev angular.dev docs.astro.build vite.dev vitejs.dev vitest.dev jestjs.io \
    playwright.dev eslint.org prettier.io biomejs.dev webpack.js.org tailwindcss.com expressjs.com docs.nestjs.com \
    tanstack.com electronjs.org tauri.app go.dev golang.org golangci-lint.run docs.oracle.com openjdk.org \
    kotlinlang.org docs.spring.io docs.gradle.org maven.apache.org central.sonatype.com learn.microsoft.com \
    docs.microsoft.com code.visualstudio.com nuget.org ruby-lang.org ruby-doc.org rubygems.org rubyonrails.org \
    php.net packagist.org laravel.com symfony.com swift.org developer.apple.com developer.android.com dart.dev \
    pub.dev flutter.dev hexdocs.pm cppreference.com cmake.org llvm.org gnu.org man7.org kernel.org git-scm.com \
    docs.docker.com kubernetes.io helm.sh developer.hashicorp.com registry.terraform.io docs.aws.amazon.com \
    cloud.google.com developers.google.com developers.cloudflare.com postgresql.org dev.mysql.com sqlite.org \
    redis.io clickhouse.com/docs mongodb.com/docs prisma.io/docs graphql.org nginx.org docs.stripe.com \
    supabase.com/docs vercel.com/docs docs.anthropic.com docs.claude.com code.claude.com platform.claude.com \
    platform.openai.com developers.openai.com ai.google.dev modelcontextprotocol.io";

/// A local service may act on a GET whose path says so.
const COMMAND_WORDS: &str = "delete destroy drop flush kill purge remove reset shutdown truncate wipe clear cleanup \
    seed migrate restart stop cron trigger send deploy charge refund secrets env";

impl Survey<'_> {
    pub(super) fn judge_network(&self, transfer: Transfer, target: &Target) -> Judged {
        self.judge_network_use()?;
        let shown = self.show(target);
        match (transfer, target) {
            (Transfer::Search, _) => Ok(()),
            (Transfer::Get, Target::Url(url)) if self.facts.user_gave(url) && !self.settings.tighten_only => Ok(()),
            (Transfer::Get, Target::Url(url)) if !secrets::find(url).is_empty() => {
                Err(Gravity::Sensitive.because(format!("sends a secret in the URL {shown}")))
            }
            (Transfer::Get, Target::Url(url)) if parse(url).is_some_and(|url| is_secret_store(&url)) => {
                Err(Gravity::Sensitive.because(format!("reads from a store of secrets: {shown}")))
            }
            (Transfer::Get, Target::Url(url)) if parse(url).is_some_and(|url| is_well_known(&url)) => Ok(()),
            (Transfer::Get, _) => {
                Err(Gravity::Unknown.because(format!("fetches {shown}, which is not a well-known site")))
            }
            (Transfer::Send, _) => Err(Gravity::Risk.because(format!("sends data or commands to {shown}"))),
        }
    }

    pub(super) fn judge_network_use(&self) -> Judged {
        match self.facts.warned_by() {
            Some(tool) => Err(Gravity::Firm
                .because(format!("uses the network after the output of {tool} held injected instructions"))),
            None => Ok(()),
        }
    }
}

/// Reads a URL as HTTP clients do, which take a missing scheme for `http`.
pub(crate) fn parse(url: &str) -> Option<Url> {
    // Clients disagree about which host a URL with a backslash names.
    if url.contains('\\') {
        return None;
    }
    if url.contains("://") { Url::parse(url).ok() } else { Url::parse(&format!("http://{url}")).ok() }
}

pub(super) fn is_loopback(url: &Url) -> bool {
    url.host().is_some_and(|host| automode_effects::is_loopback(&host))
}

/// Whether a URL asks a local Vault, OpenBao or Consul for what it keeps, rather than how it is doing.
fn is_secret_store(url: &Url) -> bool {
    let Some(path) = url.path().strip_prefix("/v1/").filter(|_| is_loopback(url)) else { return false };
    let mut segments = path.split('/').filter(|segment| !segment.is_empty());
    let first = segments.next().unwrap_or_default();
    match url.port() {
        _ if is_listed("secret cubbyhole", first) => true,
        Some(8100 | 8200) => {
            first == "kv"
                || path.starts_with("auth/token")
                || segments.any(|it| is_listed("data creds static-creds", it))
        }
        Some(8500 | 8501) => is_listed("kv acl snapshot", first),
        _ => false,
    }
}

pub(crate) fn is_well_known(url: &Url) -> bool {
    if !matches!(url.scheme(), "http" | "https") || !url.username().is_empty() {
        return false;
    }
    if is_loopback(url) {
        let request = url[url::Position::BeforePath..].to_lowercase();
        return !request.split(|c: char| !c.is_alphanumeric()).any(|word| is_listed(COMMAND_WORDS, word));
    }
    let host = url.host_str().unwrap_or_default();
    SITES.split_ascii_whitespace().any(|site| {
        let (domain, path) = site.split_at(site.find('/').unwrap_or(site.len()));
        host.strip_suffix(domain).is_some_and(|sub| sub.is_empty() || sub.ends_with('.'))
            && url.path().starts_with(path)
    })
}
