//! Variables that make programs run code, write elsewhere or talk to other machines.
//!
//! A listed variable follows its [`Rule`]. For any other, the name and the value are both looked at: a tool can be
//! steered only by a variable that it reads for that purpose, whose name then says so, or by a value that is a path
//! outside the project or a command line.

use automode_core::{Data, EffectKind, Span, Transfer, Writing, is_listed, secrets};

use super::tools::is_tool_directory;
use crate::command::{Stream, Value, Word};
use crate::context::Context;
use crate::programs::{is_among, is_among_any_case};
use crate::{services, tasks};

#[derive(Clone, Copy)]
enum Rule {
    /// Any value is harmless.
    Inert,
    /// Only a value that matches one of these patterns is harmless.
    Values(&'static str),
    /// Each word of the value must match one of these patterns.
    Options(&'static str),
    /// The value is a command line that tools run. These ones do nothing of note.
    Command(&'static str),
    /// Directories that programs are looked for in.
    Programs,
    /// A directory with a toolchain's `bin` in it.
    Installation,
    /// Files or directories that code or settings are read from.
    Sources,
    /// Where a tool puts its cache or its output.
    Output,
    Proxy,
    /// Whose account a cloud client uses.
    Identity,
    /// The server that a forge's client sends its token to.
    Forge,
    /// Any value but those that match turns a check off.
    Safeguard(&'static str),
    Gate,
    /// No value is known to be harmless.
    Steers,
}

const COMPILER_FLAGS: &str = "-O* -g -g0 -g1 -g2 -g3 -Wall -Wextra -Werror* -Wno-* -Wpedantic -w -D* -U* -I* -L* -l* -std=* -march=* \
                              -mtune=* -m32 -m64 -fPIC -fpic -fsanitize=* -fno-* -flto -pthread -static -pipe --coverage";

/// The first rule with a pattern that matches the name in upper case holds.
const RULES: &[(&str, Rule)] = &[
    ("AUTOMODE_LOG", Rule::Inert),
    ("AUTOMODE_*", Rule::Gate),
    ("PATH", Rule::Programs),
    ("PAGER *_PAGER MANPAGER", Rule::Command("cat less more true head")),
    (
        "EDITOR VISUAL *_EDITOR BROWSER GIT_ASKPASS SSH_ASKPASS",
        Rule::Command("true false : cat echo none /bin/true /usr/bin/true"),
    ),
    ("GIT_SSH_COMMAND GIT_SSH GIT_EXTERNAL_DIFF GIT_PROXY_COMMAND PROMPT_COMMAND RSYNC_RSH", Rule::Command("ssh")),
    ("RUSTC_WRAPPER RUSTC_WORKSPACE_WRAPPER", Rule::Command("sccache")),
    (
        "CC CXX CPP AR LD AS FC CC_* CXX_*",
        Rule::Values("cc c++ gcc g++ clang clang++ ar lld mold gfortran musl-gcc gcc-1* g++-1* clang-1*"),
    ),
    ("SHELL", Rule::Values("/bin/sh /bin/bash /bin/zsh /usr/bin/bash /usr/bin/zsh sh bash zsh")),
    (
        "NODE_OPTIONS",
        Rule::Options(
            "--max-old-space-size=* --max_old_space_size=* --max-semi-space-size=* --stack-trace-limit=* \
      --experimental-vm-modules --experimental-strip-types --no-experimental-* --no-warnings --no-deprecation --trace-warnings \
      --trace-deprecation --enable-source-maps --openssl-legacy-provider --expose-gc --unhandled-rejections=* --dns-result-order=* \
      --disable-warning=*",
        ),
    ),
    (
        "GOFLAGS",
        Rule::Options(
            "-mod=* -count=* -tags=* -race -v -trimpath -buildvcs=* -short -p=* -timeout=* -cover -modcacherw",
        ),
    ),
    (
        "RUSTFLAGS RUSTDOCFLAGS",
        Rule::Options(
            "-D* -W* -A* --cfg --cfg=* -C -Copt-level=* -Cdebuginfo=* -Ctarget-cpu=* -Ctarget-feature=* \
      -Cinstrument-coverage opt-level=* debuginfo=* target-cpu=* target-feature=* instrument-coverage warnings unused* dead_code \
      docsrs tokio_unstable loom clippy::* rustdoc::* missing_docs --document-private-items",
        ),
    ),
    ("CFLAGS CXXFLAGS CPPFLAGS LDFLAGS CGO_CFLAGS CGO_CXXFLAGS CGO_LDFLAGS", Rule::Options(COMPILER_FLAGS)),
    (
        "JAVA_OPTS JAVA_TOOL_OPTIONS _JAVA_OPTIONS JDK_JAVA_OPTIONS GRADLE_OPTS MAVEN_OPTS SBT_OPTS",
        Rule::Options(
            "-Xmx* -Xms* -Xss* -XX:MaxMetaspaceSize=* -XX:+Use* -Dfile.encoding=* -Dorg.gradle.daemon=* -Djava.awt.headless=*",
        ),
    ),
    ("MAKEFLAGS", Rule::Options("-j* -s -k --no-print-directory")),
    ("PYTEST_ADDOPTS", Rule::Options("-q -v -vv -x -s --tb=* --color=* --no-header --no-cov")),
    ("RUBYOPT", Rule::Options("-W* -w --yjit")),
    (
        "PYTHONWARNINGS",
        Rule::Values("ignore default error always once ignore::DeprecationWarning error::DeprecationWarning"),
    ),
    ("ENV", Rule::Values("test testing dev development local ci staging prod production")),
    ("PYTHON", Rule::Values("python python3 python3.*")),
    ("JAVA_HOME GOROOT", Rule::Installation),
    ("PYTHONBREAKPOINT", Rule::Values("0")),
    ("GOPROXY", Rule::Values("off direct https://proxy.golang.org https://proxy.golang.org,direct")),
    ("RUSTUP_TOOLCHAIN", Rule::Values("stable* beta* nightly* 1.*")),
    ("HARDHAT_NETWORK", Rule::Values("hardhat localhost")),
    ("GOWORK", Rule::Values("off auto")),
    ("GIT_CONFIG_GLOBAL GIT_CONFIG_SYSTEM", Rule::Values("/dev/null")),
    ("GIT_TRACE GIT_TRACE_* GIT_TRACE2*", Rule::Values("0 1 2 true false")),
    (
        "GIT_AUTHOR_* GIT_COMMITTER_* GIT_TERMINAL_PROMPT GIT_OPTIONAL_LOCKS GIT_LFS_SKIP_SMUDGE GIT_CONFIG_NOSYSTEM GIT_MERGE_AUTOEDIT \
      GIT_COMMIT GIT_SHA GIT_HASH GIT_BRANCH GIT_TAG GIT_VERSION LANG LANGUAGE LC_* TZ TERM COLUMNS LINES NO_PROXY RUST_LOG DEBUG \
      GODEBUG MSYS_NO_PATHCONV MSYS2_ARG_CONV_EXCL NPM_CONFIG_LOGLEVEL NPM_CONFIG_COLOR NPM_CONFIG_FUND NPM_CONFIG_AUDIT \
      NPM_CONFIG_PROGRESS NPM_CONFIG_UPDATE_NOTIFIER PIP_DISABLE_PIP_VERSION_CHECK PIP_NO_INPUT PIP_QUIET IFS",
        Rule::Inert,
    ),
    (
        "GOCACHE GOMODCACHE GOTMPDIR GOBIN GOCOVERDIR GOLANGCI_LINT_CACHE CARGO_TARGET_DIR CARGO_BUILD_TARGET_DIR NPM_CONFIG_CACHE \
      YARN_CACHE_FOLDER XDG_CACHE_HOME PYTHONPYCACHEPREFIX COVERAGE_FILE LLVM_PROFILE_FILE NODE_V8_COVERAGE CCACHE_DIR SCCACHE_DIR \
      UV_PROJECT_ENVIRONMENT DESTDIR TMPDIR TMP TEMP *_CACHE_DIR *_OUTPUT_DIR *_OUT_DIR \
      *_OUTPUT_FILE *_OUT_FILE BUILD_PATH SSLKEYLOGFILE MALLOC_TRACE HISTFILE",
        Rule::Output,
    ),
    (
        "PYTHONPATH NODE_PATH RUBYLIB PERL5LIB CLASSPATH MYPYPATH VIRTUAL_ENV BUNDLE_GEMFILE TS_NODE_PROJECT \
      JULIA_LOAD_PATH JULIA_PROJECT R_LIBS R_LIBS_*",
        Rule::Sources,
    ),
    ("HTTP_PROXY HTTPS_PROXY ALL_PROXY FTP_PROXY", Rule::Proxy),
    ("AWS_PROFILE AWS_DEFAULT_PROFILE CLOUDSDK_CORE_ACCOUNT", Rule::Identity),
    ("GH_HOST GITLAB_HOST GL_HOST", Rule::Forge),
    ("NODE_TLS_REJECT_UNAUTHORIZED PYTHONHTTPSVERIFY HUSKY LEFTHOOK", Rule::Safeguard("1 true")),
    (
        "GIT_SSL_NO_VERIFY HUSKY_SKIP_HOOKS SKIP_SIMPLE_GIT_HOOKS OVERCOMMIT_DISABLE LEFTHOOK_EXCLUDE SKIP GOINSECURE GONOSUMDB \
      PIP_BREAK_SYSTEM_PACKAGES PIP_TRUSTED_HOST DISABLE_DATABASE_ENVIRONMENT_CHECK",
        Rule::Safeguard(""),
    ),
    (
        "GIT_* LD_* DYLD_* NPM_CONFIG_* YARN_* PNPM_CONFIG_* BUN_CONFIG_* BASH_* ZDOTDIR SHELLOPTS BASHOPTS PS4 CDPATH GLOBIGNORE \
      EXECIGNORE HOME XDG_* LESS* GZIP BZIP2 ZIP UNZIP TAPE MAKE MAKEFILES RUSTC RUSTDOC CARGO GOPATH GOENV GOAUTH GOSUMDB \
      PYTHONINSPECT PYTHONUSERBASE PERL5* DOCKER_HOST DOCKER_CONTEXT PIP_FIND_LINKS PIP_TARGET PIP_USER PIP_PREFIX \
      UV_SYSTEM_PYTHON SSL_CERT_* *_CA_BUNDLE *_CA_CERTS FOUNDRY_FFI DAPP_FFI R_PROFILE R_PROFILE_USER R_ENVIRON*",
        Rule::Steers,
    ),
];

const ADMINISTRATORS: &str = "*admin* *root* *glass* *emergency*";

/// Endings of the words with which tools name a variable that holds a program, its options or its configuration.
const STEERING_WORDS: &str = "CMD COMMAND EXE EXEC EXECUTABLE PROG PROGRAM BIN BINARY WRAPPER RUNNER LAUNCHER LINKER COMPILER \
    INTERPRETER SHELL HELPER HOOK HOOKS PLUGIN PLUGINS PRELOAD LOADER REQUIRE SCRIPT STARTUP ASKPASS OPT OPTS OPTIONS FLAGS ARGS \
    CONFIG CONF RC RCFILE PATH HOME REGISTRY INDEX MIRROR PROXY DRIVER TOOL PYTHON RUSTC";
/// Last words of names whose value only describes something.
const DESCRIBING_WORDS: &str =
    "VERSION NAME ID SHA HASH COMMIT BRANCH TAG DATE TIME EPOCH TIMESTAMP MESSAGE TITLE COUNT SEED PORT PID";

/// Whether setting a variable matters even without `export`: the shell reads it, or every environment has it.
pub(super) fn steers_unexported(name: &str) -> bool {
    is_listed("PATH HOME CDPATH GLOBIGNORE EXECIGNORE PS0 PS1 PS2 PS4 PROMPT_COMMAND BASH_CMDS BASH_ALIASES", name)
}

/// Whether a variable of this name usually holds a connection string.
pub(super) fn may_hold_password(name: &str) -> bool {
    is_among("*DATABASE_URL *DB_URL REDIS_URL MONGO*_UR* POSTGRES*_URL *CONNECTION_STRING", name)
}

/// Reports what it does to put a value in the environment.
pub(super) fn report(cx: &mut Context<'_>, name: &str, value: &Value, span: Span) {
    let upper = name.to_ascii_uppercase();
    // Few tools read variables in lower case, and a script's own `path` or `env` is nobody's business.
    let is_read_by_tools = upper == name || upper.ends_with("_PROXY") || upper.contains("_CONFIG_");
    let rule = RULES.iter().find(|(names, _)| is_read_by_tools && is_among(names, &upper)).map(|(_, rule)| *rule);
    let (text, what) = (value.known(), format!("the variable `{name}`"));
    let is_harmless = match rule {
        Some(Rule::Inert) => true,
        Some(Rule::Gate) => return cx.report(EffectKind::Tamper, what, span),
        Some(Rule::Steers) => false,
        Some(Rule::Safeguard(values)) if text.is_some_and(|text| is_among(values, text)) => true,
        Some(Rule::Safeguard(_)) => {
            return cx.report(EffectKind::Privilege, format!("the check that `{name}` turns off"), span);
        }
        Some(Rule::Identity) if text.is_some_and(|text| is_among_any_case(ADMINISTRATORS, text)) => {
            return cx.report(EffectKind::Privilege, format!("an administrator's identity, in `{name}`"), span);
        }
        Some(Rule::Identity) => text.is_some(),
        Some(Rule::Forge) => return services::forge::host(cx, &Word { value: value.clone(), span }),
        Some(Rule::Programs) => text.is_some_and(|text| adds_only_tools(cx, text)),
        _ if text == Some("") => true,
        Some(Rule::Installation) => text.is_some_and(|text| adds_only_tools(cx, &format!("{text}/bin"))),
        Some(Rule::Values(values)) => text.is_some_and(|text| !text.contains([' ', ';']) && is_among(values, text)),
        Some(Rule::Options(options)) => text
            .is_some_and(|text| text.split_whitespace().all(|word| is_among(options, word)) && !has_shell_syntax(text)),
        Some(Rule::Command(commands)) => {
            text.is_some_and(|text| is_among(commands, text) || run_command(cx, &what, text, span))
        }
        Some(Rule::Sources) => {
            text.is_some_and(|text| text.split(':').all(|path| is_in_project(cx, path) || was_there(cx, name, path)))
        }
        Some(Rule::Output) if matches!(text, Some("off" | "/dev/null")) => true,
        Some(Rule::Output) => return report_output(cx, value, span),
        Some(Rule::Proxy) => {
            return cx.report(EffectKind::Network(Transfer::Send), format!("the proxy in `{name}`"), span);
        }
        None => match remote_service(name, value) {
            Some(service) => return cx.report(EffectKind::Network(Transfer::Send), service, span),
            None => !is_read_by_tools || is_inert(cx, name, value),
        },
    };
    if !is_harmless {
        cx.unknown(what, span);
    }
}

fn has_shell_syntax(text: &str) -> bool {
    text.contains([';', '&', '|', '<', '>', '$', '`', '\n'])
}

/// Analyses a command for the risks in it. It is never harmless, since what it is given is not known.
fn run_command(cx: &mut Context<'_>, what: &str, text: &str, span: Span) -> bool {
    cx.perhaps(|cx| cx.in_text(what, text, span, |cx| super::run_text(cx, text, &Stream::Opaque)));
    false
}

fn report_output(cx: &mut Context<'_>, value: &Value, span: Span) {
    let target = cx.target(&Word { value: value.clone(), span }, true);
    let is_temp = target.place().is_some_and(|place| cx.workspace.temp.contains(&place.real));
    if !is_temp {
        // Scratch files come and go in it, and what was there is left alone.
        let is_in_temp = target.place().is_some_and(|place| cx.is_in_temp(&place.real));
        let writing = if is_in_temp { Writing::Create } else { Writing::Generate };
        cx.emit(EffectKind::Write(writing, Data::Opaque), target, span);
    }
}

fn was_there(cx: &Context<'_>, name: &str, entry: &str) -> bool {
    cx.workspace.variable(name).is_some_and(|list| list.split(':').any(|old| old == entry))
}

fn adds_only_tools(cx: &Context<'_>, path: &str) -> bool {
    path.split(':').all(|entry| {
        was_there(cx, "PATH", entry) || cx.place(entry, true).is_some_and(|place| is_tool_directory(cx, &place.real))
    })
}

fn is_in_project(cx: &Context<'_>, path: &str) -> bool {
    cx.place(path, true).is_some_and(|place| place.real.starts_with(cx.workspace.project()))
}

/// The service that a variable points programs at, unless that is on this machine.
fn remote_service(name: &str, value: &Value) -> Option<String> {
    let is_address = is_among("*_URL *_URI *_DSN *HOST *HOSTNAME *_ENDPOINT *_ADDR *CONNECTION_STRING", name);
    let Some(text) = value.known() else {
        let is_local = matches!(value, Value::Shaped(shape) if remote_service(name, &Value::Known(shape.replace('\0', "0"))).is_none());
        return (is_address && !is_local).then(|| format!("whatever `{name}` names"));
    };
    let url_host = || tasks::host_of(text).filter(|host| is_address && !tasks::is_local_host(host)).map(str::to_owned);
    let host = tasks::remote_service(name, text).or_else(url_host)?;
    Some(format!("{host}, which `{name}` names"))
}

/// Whether a variable that no rule lists is harmless.
fn is_inert(cx: &Context<'_>, name: &str, value: &Value) -> bool {
    let last = name.rsplit('_').next().unwrap_or(name);
    let is_steering = |word: &str| {
        STEERING_WORDS
            .split_ascii_whitespace()
            .any(|steering| word == steering || (!name.contains('_') && word.ends_with(steering)))
    };
    let steers = name.split('_').any(is_steering);
    let text = match value {
        Value::Known(text) | Value::Shaped(text) => text,
        Value::PathsIn(_) | Value::Opaque { .. } => {
            return !steers && (is_among(DESCRIBING_WORDS, last) || secrets::is_secret_name(name));
        }
    };
    let is_switch = text.bytes().all(|byte| byte.is_ascii_digit())
        || is_among("true false yes no on off", &text.to_ascii_lowercase());
    let is_path = text.starts_with(['/', '~']) || text.split('/').any(|part| part == "..");
    let is_own = |path: &str| {
        let is_in_temp = cx.place(path, true).is_some_and(|place| cx.is_in_temp(&place.real));
        is_in_temp || is_in_project(cx, path) || path == "/dev/null"
    };
    // A data file may well be named by a `PATH`; a list of directories to search is not.
    let names_data = last == "PATH"
        && name.split('_').filter(|word| is_steering(word)).count() == 1
        && name.contains('_')
        && is_own(text);
    let is_url = text.contains("://") && !text.contains([' ', '`', '|', '\n']) && !text.contains("$(");
    let is_command_line =
        has_shell_syntax(text) && !is_url || text.starts_with('-') || text.contains(" -") || text.contains(" /");
    is_switch || ((!steers || names_data) && !is_command_line && (!is_path || is_own(text)))
}
