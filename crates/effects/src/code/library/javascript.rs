//! JavaScript's globals, Node's modules, the file APIs of Bun and Deno, and a few packages.

use super::Api::{self, File, Http, Path, Process};
use super::{DATABASE, ENVIRONMENT, FileApi as F, GLOBALS, HttpApi, Library, PathApi as P, ProcessApi, UNTRACKED};

pub(super) const BACKDOORS: &str = "constructor __proto__ __lookupGetter__ __defineGetter__ prepareStackTrace";

pub(super) const LIBRARIES: &[Library] = &[
    Library::only(
        GLOBALS,
        &[
            (Api::Library("console"), "console"),
            (Api::Library("JSON"), "JSON"),
            (Api::Library("process"), "process"),
            (Api::Library("Object"), "Object"),
            (Api::Library("Array"), "Array"),
            (Api::Library("Buffer"), "Buffer"),
            (Api::Library("require"), "require"),
            (Api::Library("Bun"), "Bun"),
            (Api::Library("Deno"), "Deno"),
            (Api::Library(GLOBALS), "globalThis global"),
            // `node -e` offers the standard modules without an import.
            (Api::Library("fs"), "fs"),
            (Api::Library("path"), "path"),
            (Api::Library("os"), "os"),
            (Api::Library("child_process"), "child_process"),
            (Api::Library("util"), "util"),
            (Api::Import, "import"),
            (Api::Same, "String"),
            (Api::Measure, "Number Boolean parseInt parseFloat isNaN isFinite"),
            (Api::Decode, "atob"),
            (Api::Eval, "eval Function"),
            (Path(P::Url), "URL"),
            (Http(HttpApi::Get), "fetch"),
            (
                Api::Pure,
                "Math Date RegExp Map Set WeakMap WeakSet WeakRef Promise Symbol BigInt Intl NaN Infinity Error \
            TypeError RangeError SyntaxError AggregateError ArrayBuffer DataView Uint8Array Uint16Array Uint32Array \
            Int8Array Int16Array Int32Array Float32Array Float64Array BigInt64Array BigUint64Array TextEncoder \
            TextDecoder URLSearchParams AbortController AbortSignal Blob Headers Response structuredClone btoa \
            encodeURI encodeURIComponent decodeURI decodeURIComponent setTimeout setInterval setImmediate clearTimeout \
            clearInterval queueMicrotask performance crypto",
            ),
        ],
    ),
    Library::pure("console", &[(Api::Show, "log info warn error debug dir table")]),
    Library::pure("JSON", &[(Api::Convert, "parse stringify")]),
    Library::pure(
        "Object",
        &[
            (Api::Measure, "keys hasOwn"),
            (Api::Same, "freeze"),
            (Api::Unlisted, "getPrototypeOf setPrototypeOf getOwnPropertyDescriptor getOwnPropertyDescriptors"),
        ],
    ),
    Library::pure("Array", &[(Api::Measure, "isArray")]),
    Library::pure("Buffer", &[(Api::Decode, "from")]),
    Library::only("require", &[(Api::Import, "()"), (Api::Pure, "resolve"), (Api::MainModule, "main")]),
    Library::only("module", &[(Api::Library("module.createRequire"), "createRequire")]),
    Library::only("module.createRequire", &[(Api::Library("require"), "()")]),
    Library::only(
        "process",
        &[
            (Api::Arguments, "argv"),
            (Api::Environment, "env"),
            (Api::LoadVariables, "loadEnvFile"),
            (Api::Constant("node"), "execPath"),
            (Api::Exit, "exit"),
            (Path(P::Current), "cwd"),
            (File(F::ChangeDirectory), "chdir"),
            (Process(ProcessApi::Kill), "kill"),
            (
                Api::Pure,
                "stdin stdout stderr exitCode platform arch version versions release pid ppid hrtime uptime \
            memoryUsage cpuUsage nextTick on once emitWarning features",
            ),
        ],
    ),
    Library::only(ENVIRONMENT, &[(Api::GetVariable, "get"), (Api::SetVariable, "set"), (Api::Same, "toObject")]),
    Library::only(
        "fs fs/promises fs-extra graceful-fs",
        &[
            (Api::Library("fs"), "promises"),
            (File(F::Read), "readFileSync readFile createReadStream readJson readJsonSync"),
            (File(F::Open), "openSync"),
            (File(F::Exists), "existsSync pathExists pathExistsSync"),
            (File(F::Look), "statSync stat lstatSync lstat accessSync access readlinkSync readlink"),
            (File(F::List), "readdirSync readdir"),
            (File(F::Glob), "globSync glob"),
            (
                File(F::Write),
                "writeFileSync writeFile createWriteStream truncateSync truncate outputFile outputFileSync \
            writeJson writeJsonSync",
            ),
            (File(F::Append), "appendFileSync appendFile"),
            (File(F::Create), "mkdirSync mkdir ensureDir ensureDirSync"),
            (File(F::Attributes), "chmodSync chmod utimesSync utimes"),
            (File(F::Remove), "unlinkSync unlink rmSync rm"),
            (File(F::RemoveEmpty), "rmdirSync rmdir"),
            (File(F::RemoveTree), "remove removeSync emptyDir emptyDirSync"),
            (File(F::Copy), "copyFileSync copyFile cpSync cp copy copySync"),
            (File(F::Move), "renameSync rename move moveSync"),
            (File(F::Link), "symlinkSync symlink linkSync link"),
            (Path(P::TempEntry), "mkdtempSync mkdtemp"),
            (Path(P::Absolute), "realpathSync realpath"),
            (Api::Pure, "constants closeSync readSync writeSync fstatSync"),
        ],
    ),
    Library::only("glob fast-glob globby", &[(File(F::Glob), "() glob globSync sync globby globbySync")]),
    Library::only("rimraf del", &[(File(F::RemoveTree), "() sync rimraf rimrafSync deleteSync deleteAsync")]),
    Library::pure(
        "path path/posix",
        &[
            (Path(P::Append), "join normalize"),
            (Path(P::Absolute), "resolve"),
            (Path(P::Parent), "dirname"),
            (Path(P::Name), "basename"),
            (Api::Constant("/"), "sep"),
        ],
    ),
    Library::pure("os", &[(Path(P::Home), "homedir"), (Path(P::TempRoot), "tmpdir"), (Api::Unlisted, "setPriority")]),
    Library::pure("url", &[(Api::Same, "fileURLToPath pathToFileURL"), (Path(P::Url), "URL")]),
    Library::pure("util", &[(Api::Same, "promisify"), (Api::Show, "inspect format")]),
    Library::only(
        "child_process",
        &[
            (Process(ProcessApi::Shell), "exec execSync"),
            (Process(ProcessApi::Spawn), "spawn spawnSync execFile execFileSync"),
            (Process(ProcessApi::Other), "fork"),
        ],
    ),
    Library::only(
        "execa cross-spawn",
        &[
            (Process(ProcessApi::Spawn), "() execa execaSync sync spawn"),
            (Process(ProcessApi::Shell), "$ execaCommand execaCommandSync"),
        ],
    ),
    Library::only("zx shelljs", &[(Process(ProcessApi::Shell), "$ exec")]),
    Library::only("http https", &[(Http(HttpApi::Get), "get"), (Http(HttpApi::Send), "request")]),
    Library::only(
        "axios got ky node-fetch undici",
        &[(Http(HttpApi::Get), "() get head fetch"), (Http(HttpApi::Send), "post put patch delete request")],
    ),
    Library::only("nodemailer", &[(Http(HttpApi::Send), "createTransport")]),
    Library::only("vm", &[(Api::Eval, "runInThisContext runInNewContext runInContext compileFunction Script")]),
    Library::only("sqlite better-sqlite3 bun:sqlite sqlite3", &[(Api::Connect("sqlite3"), "() Database DatabaseSync")]),
    Library::only("pg", &[(Api::Connect("psql"), "Client Pool")]),
    Library::only("mysql mysql2 mysql2/promise", &[(Api::Connect("mysql"), "createConnection createPool")]),
    Library::only(
        DATABASE,
        &[
            (Api::Sql, "query execute exec prepare run all get"),
            (Api::Same, "connect getConnection"),
            (Api::Measure, "close end release"),
        ],
    ),
    Library::pure(
        UNTRACKED,
        &[(Api::Sql, "query execute exec raw unsafe $executeRaw $executeRawUnsafe"), (Api::DropAll, "dropDatabase")],
    ),
    Library::only("dotenv", &[(Api::LoadVariables, "config")]),
    Library::only(
        "Bun bun",
        &[
            (File(F::Write), "write"),
            (Process(ProcessApi::Shell), "$"),
            (Process(ProcessApi::Run), "spawn spawnSync"),
            (Api::Environment, "env"),
            (Api::Arguments, "argv"),
            (Api::Pure, "version sleep nanoseconds"),
        ],
    ),
    Library::only(
        "Deno",
        &[
            (File(F::Read), "readTextFile readTextFileSync readFile readFileSync"),
            (File(F::Write), "writeTextFile writeTextFileSync writeFile writeFileSync"),
            (File(F::Look), "stat statSync readDir readDirSync"),
            (File(F::Create), "mkdir mkdirSync"),
            (File(F::Remove), "remove removeSync"),
            (Path(P::Current), "cwd"),
            (Path(P::TempEntry), "makeTempDir makeTempDirSync makeTempFile makeTempFileSync"),
            (Process(ProcessApi::Other), "Command run"),
            (Api::Pure, "args version exit build"),
        ],
    ),
    Library::only("js-yaml yaml", &[(Api::Convert, "load loadAll dump parse stringify")]),
    Library::only("test", &[(Api::Pure, "() test it describe before after beforeEach afterEach")]),
    Library::pure("zlib", &[(Api::Decode, "gunzipSync inflateSync brotliDecompressSync")]),
    Library::pure("crypto", &[(Api::Unlisted, "setEngine")]),
    Library::pure(
        "assert assert/strict buffer events perf_hooks querystring readline readline/promises stream stream/consumers \
        stream/promises string_decoder timers timers/promises semver zod chalk picocolors",
        &[],
    ),
];
