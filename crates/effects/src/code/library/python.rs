//! Python's standard library, and a few packages.

use super::Api::{self, File, Http, Path, Process};
use super::{
    DATABASE, ENVIRONMENT, FileApi as F, GLOBALS, HttpApi, Library, PATH, PathApi as P, ProcessApi, UNTRACKED,
};

pub(super) const PLAIN_DUNDERS: &str = "__name__ __class__ __qualname__ __doc__ __version__ __file__ __init__ \
    __post_init__ __len__ __str__ __repr__ __all__";

/// Frames, and the names under which harmless modules hold the modules that they import.
pub(super) const BACKDOORS: &str = "os sys builtins bltns subprocess shutil importlib inspect posix codecs operator \
    f_globals f_locals f_builtins f_back gi_frame cr_frame ag_frame tb_frame get_field attrgetter methodcaller";

pub(super) const LIBRARIES: &[Library] = &[
    Library::pure(
        GLOBALS,
        &[
            (Api::Show, "print repr ascii format type"),
            (Api::Measure, "len int float bool abs round ord hash id isinstance issubclass hasattr callable any all"),
            (Api::Same, "str"),
            (Api::Collect, "list tuple set frozenset sorted reversed iter"),
            (Api::Mapping, "dict"),
            (Api::Range, "range"),
            (Api::Enumerate, "enumerate"),
            (File(F::Open), "open"),
            (Api::Eval, "eval exec compile"),
            (Api::Attribute, "getattr"),
            (
                Api::Unlisted,
                "__import__ __builtins__ __loader__ __spec__ breakpoint globals help locals setattr delattr vars",
            ),
        ],
    ),
    Library::pure(
        "json simplejson orjson ujson tomllib tomli toml json5",
        &[(Api::Convert, "load loads dumps"), (Api::Dump, "dump")],
    ),
    Library::pure("re regex", &[(Api::Substitute, "sub")]),
    Library::only(
        "sys",
        &[
            (
                Api::Pure,
                "stdin stdout stderr version version_info platform prefix base_prefix exec_prefix maxsize \
            byteorder implementation getsizeof getrecursionlimit setrecursionlimit getdefaultencoding float_info \
            getfilesystemencoding flags intern exc_info set_int_max_str_digits hexversion dont_write_bytecode",
            ),
            (Api::Arguments, "argv"),
            (Api::Exit, "exit"),
            (Api::Constant("python3"), "executable"),
            (Api::Library("sys.path"), "path"),
        ],
    ),
    Library::only("sys.path", &[(Api::AddSearchPath, "insert append")]),
    Library::only(
        "os",
        &[
            (Api::Library("os.path"), "path"),
            (Api::Environment, "environ"),
            (Api::GetVariable, "getenv"),
            (Api::SetVariable, "putenv"),
            (
                Api::Pure,
                "name linesep pathsep urandom getpid getppid getuid geteuid getgid getlogin cpu_count uname \
            get_terminal_size isatty strerror times getloadavg PathLike R_OK W_OK X_OK F_OK SEEK_SET SEEK_CUR SEEK_END \
            close fsync _exit",
            ),
            (Api::Constant("/"), "sep"),
            (Api::Constant("."), "curdir"),
            (Api::Constant(".."), "pardir"),
            (Api::Constant("/dev/null"), "devnull"),
            (Api::Same, "fspath"),
            (Path(P::Current), "getcwd"),
            (File(F::Look), "stat lstat access readlink statvfs"),
            (File(F::List), "listdir"),
            (File(F::Entries), "scandir"),
            (File(F::Walk), "walk"),
            (File(F::Create), "mkdir makedirs"),
            (File(F::Attributes), "chmod utime"),
            (File(F::Write), "truncate"),
            (File(F::Remove), "remove unlink"),
            (File(F::RemoveEmpty), "rmdir removedirs"),
            (File(F::Move), "rename renames replace"),
            (File(F::Link), "symlink link"),
            (File(F::ChangeDirectory), "chdir"),
            (Process(ProcessApi::Shell), "system popen"),
            (
                Process(ProcessApi::Other),
                "execl execle execlp execv execve execvp execvpe spawnl spawnlp spawnv spawnvp \
            posix_spawn posix_spawnp startfile fork",
            ),
            (Process(ProcessApi::Kill), "kill killpg"),
        ],
    ),
    Library::pure(
        "os.path posixpath",
        &[
            (Path(P::Join), "join normpath"),
            (Path(P::Absolute), "abspath realpath"),
            (Path(P::Parent), "dirname"),
            (Path(P::Name), "basename"),
            (Path(P::ExpandHome), "expanduser"),
            (File(F::Exists), "exists lexists"),
            (File(F::Look), "isfile isdir islink getsize getmtime getctime getatime"),
            (Api::Constant("/"), "sep"),
            (Api::Unlisted, "expandvars"),
        ],
    ),
    Library::only("pathlib", &[(Api::Library("pathlib.Path"), "Path PurePath PosixPath PurePosixPath")]),
    Library::only("pathlib.Path", &[(Path(P::New), "()"), (Path(P::Home), "home"), (Path(P::Current), "cwd")]),
    Library::only(
        PATH,
        &[
            (Path(P::New), "joinpath"),
            (Path(P::Absolute), "resolve absolute"),
            (Path(P::ExpandHome), "expanduser"),
            (Path(P::Sibling), "with_name"),
            (Path(P::Suffix), "with_suffix"),
            (Path(P::Home), "home"),
            (Path(P::Current), "cwd"),
            (Path(P::Join), "as_posix"),
            (Api::Pure, "parts suffixes anchor relative_to is_relative_to is_absolute match as_uri with_stem"),
            (File(F::Open), "open"),
            (File(F::Read), "read_text read_bytes read"),
            (File(F::Exists), "exists"),
            (File(F::Look), "is_file is_dir is_symlink stat lstat readlink samefile owner"),
            (File(F::Entries), "iterdir glob rglob"),
            (File(F::Walk), "walk"),
            (File(F::Write), "write_text write_bytes write"),
            (File(F::Create), "mkdir touch"),
            (File(F::Attributes), "chmod"),
            (File(F::Remove), "unlink"),
            (File(F::RemoveEmpty), "rmdir"),
            (File(F::Move), "rename replace move"),
            (File(F::Copy), "copy"),
            // A temporary file stands as its path, so its methods are here too.
            (Api::Pure, "close flush seek cleanup"),
        ],
    ),
    Library::pure(
        UNTRACKED,
        &[
            (File(F::Open), "open"),
            (File(F::Read), "read_text read_bytes"),
            (File(F::ReadNamed), "read"),
            (File(F::Write), "write_text write_bytes"),
            (
                File(F::Export),
                "to_csv to_json to_excel to_parquet to_feather to_html to_xml to_latex to_markdown to_string \
            to_pickle to_hdf to_stata to_orc tofile savefig",
            ),
            (File(F::Create), "mkdir touch"),
            (File(F::Attributes), "chmod lchmod"),
            (File(F::Remove), "unlink"),
            (File(F::RemoveEmpty), "rmdir"),
            (File(F::Move), "rename replace move"),
            (File(F::Copy), "copy"),
            (Api::Sql, "execute executemany executescript exec_driver_sql"),
            (Api::DropAll, "drop_all drop_database"),
            (
                Api::Unlisted,
                "symlink_to hardlink_to link_to copy_into move_into extract extractall to_sql to_gbq \
            to_clipboard eval query ctypes",
            ),
        ],
    ),
    Library::only(
        ENVIRONMENT,
        &[
            (Api::GetVariable, "get pop"),
            (Api::SetVariable, "setdefault"),
            (Api::Same, "copy"),
            (Api::Measure, "keys"),
            (Api::Show, "items values"),
        ],
    ),
    Library::only(
        "shutil",
        &[
            (File(F::RemoveTree), "rmtree"),
            (File(F::Copy), "copyfile copytree"),
            (File(F::CopyInto), "copy copy2"),
            (File(F::MoveInto), "move"),
            (Api::Pure, "which disk_usage get_terminal_size ignore_patterns Error SameFileError"),
        ],
    ),
    Library::only("glob", &[(File(F::Glob), "glob iglob"), (Api::Pure, "escape")]),
    Library::only(
        "tempfile",
        &[
            (Path(P::TempRoot), "gettempdir"),
            (Path(P::TempEntry), "mkdtemp mkstemp mktemp TemporaryDirectory NamedTemporaryFile TemporaryFile"),
        ],
    ),
    Library::only(
        "subprocess",
        &[
            (Process(ProcessApi::Run), "run call check_call check_output Popen"),
            (Process(ProcessApi::Shell), "getoutput getstatusoutput"),
            (
                Api::Pure,
                "PIPE STDOUT DEVNULL CalledProcessError TimeoutExpired SubprocessError CompletedProcess list2cmdline",
            ),
        ],
    ),
    Library::only(
        "asyncio",
        &[
            (
                Api::Pure,
                "run sleep gather wait wait_for create_task timeout Queue Lock Event Semaphore TaskGroup \
            TimeoutError CancelledError",
            ),
            (Process(ProcessApi::Shell), "create_subprocess_shell"),
            (Process(ProcessApi::Other), "create_subprocess_exec"),
        ],
    ),
    Library::only("pty pexpect", &[(Process(ProcessApi::Run), "spawn run")]),
    Library::only(
        "io",
        &[
            (File(F::Open), "open FileIO"),
            (Api::Pure, "StringIO BytesIO TextIOWrapper BufferedReader SEEK_SET SEEK_CUR SEEK_END"),
        ],
    ),
    Library::only(
        "zipfile tarfile",
        &[(File(F::Open), "open ZipFile"), (Api::Pure, "is_zipfile is_tarfile BadZipFile ZIP_DEFLATED ZIP_STORED")],
    ),
    Library::only(
        "gzip bz2 lzma codecs",
        &[
            (File(F::Open), "open GzipFile"),
            (Api::Decode, "decompress decode"),
            (Api::Pure, "compress encode BOM_UTF8"),
        ],
    ),
    Library::pure(
        "base64 binascii zlib",
        &[(
            Api::Decode,
            "b64decode urlsafe_b64decode b32decode b16decode b85decode a85decode decodebytes unhexlify decompress",
        )],
    ),
    Library::only("urllib", &[(Api::Library("urllib.request"), "request"), (Api::Pure, "parse error")]),
    Library::only("urllib.request", &[(Http(HttpApi::Get), "urlopen"), (Http(HttpApi::Prepare), "Request")]),
    Library::only(
        "requests httpx",
        &[
            (Http(HttpApi::Get), "get head"),
            (Http(HttpApi::Send), "post put patch delete"),
            (Http(HttpApi::Request), "request"),
            (Api::Library("requests"), "() Session session Client AsyncClient"),
            (Api::Pure, "exceptions codes HTTPError RequestException ConnectionError Timeout close"),
        ],
    ),
    Library::only(
        "smtplib ftplib http.client",
        &[(Http(HttpApi::Send), "SMTP SMTP_SSL FTP FTP_TLS HTTPConnection HTTPSConnection")],
    ),
    Library::only(
        "sqlite3",
        &[
            (Api::Connect("sqlite3"), "connect"),
            (Api::Pure, "Row Error OperationalError IntegrityError DatabaseError sqlite_version"),
        ],
    ),
    Library::only("psycopg psycopg2 asyncpg", &[(Api::Connect("psql"), "connect")]),
    Library::only("pymysql MySQLdb mysql.connector", &[(Api::Connect("mysql"), "connect")]),
    Library::only("sqlalchemy", &[(Api::Connect("sqlalchemy"), "create_engine"), (Api::Same, "text")]),
    Library::only(
        DATABASE,
        &[
            (Api::Sql, "execute executemany executescript exec_driver_sql"),
            (Api::Same, "cursor connect begin"),
            (Api::Measure, "commit rollback close dispose"),
            (Api::Pure, "fetchone fetchall fetchmany scalar first all description rowcount lastrowid"),
        ],
    ),
    Library::only("dotenv", &[(Api::LoadVariables, "load_dotenv")]),
    Library::only(
        "yaml",
        &[(Api::Convert, "safe_load safe_load_all"), (Api::Dump, "dump safe_dump"), (Api::Pure, "YAMLError")],
    ),
    Library::only(
        "xml",
        &[(Api::Library("xml"), "etree dom"), (Api::Library("xml.etree.ElementTree"), "ElementTree minidom")],
    ),
    Library::only("xml.etree xml.dom", &[(Api::Library("xml.etree.ElementTree"), "ElementTree minidom")]),
    Library::only(
        "xml.etree.ElementTree xml.dom.minidom",
        &[
            (File(F::Read), "parse iterparse"),
            (Api::Pure, "fromstring parseString tostring Element SubElement ParseError"),
        ],
    ),
    Library::only(
        "pandas",
        &[
            (File(F::Read), "read_csv read_json read_parquet read_excel read_table read_feather"),
            (
                Api::Pure,
                "DataFrame Series concat merge isna notna to_datetime to_numeric date_range Timestamp Timedelta \
            set_option pivot_table crosstab cut qcut NA",
            ),
        ],
    ),
    Library::only(
        "numpy",
        &[
            (File(F::Read), "loadtxt genfromtxt"),
            (
                Api::Pure,
                "array asarray zeros ones eye full arange linspace mean median std var sum min max abs sqrt exp log \
            sin cos dot percentile quantile unique where sort argsort argmax argmin cumsum diff round clip concatenate \
            stack isnan allclose array_equal random linalg ndarray pi nan inf float32 float64 int32 int64 uint8",
            ),
        ],
    ),
    Library::only(
        "torch",
        &[
            (Api::Library("torch.cuda"), "cuda"),
            (Api::Pure, "tensor zeros ones rand randn arange device float16 float32"),
        ],
    ),
    Library::only("torch.cuda", &[(Api::Pure, "is_available device_count current_device get_device_name")]),
    Library::only(
        "logging",
        &[
            (File(F::Log), "basicConfig"),
            (Api::Show, "debug info warning error exception critical"),
            (
                Api::Pure,
                "getLogger Logger StreamHandler NullHandler Formatter DEBUG INFO WARNING ERROR CRITICAL disable",
            ),
        ],
    ),
    Library::pure("pprint", &[(Api::Show, "pprint pformat pp")]),
    Library::pure("contextlib", &[(Api::Same, "closing"), (Api::Unlisted, "chdir")]),
    Library::pure("argparse", &[(Api::ArgumentParser, "ArgumentParser"), (Api::Unlisted, "FileType")]),
    Library::pure("typing typing_extensions", &[(Api::Unlisted, "get_type_hints ForwardRef evaluate_forward_ref")]),
    Library::only(
        "ast",
        &[(
            Api::Pure,
            "parse dump unparse walk literal_eval iter_child_nodes get_docstring NodeVisitor \
        AST Module FunctionDef AsyncFunctionDef ClassDef Import ImportFrom Call Name Attribute Assign Constant Expr",
        )],
    ),
    Library::only("importlib", &[(Api::Import, "import_module"), (Api::Library("importlib.metadata"), "metadata")]),
    Library::only("importlib.metadata", &[(Api::Pure, "version requires PackageNotFoundError")]),
    Library::only("pickle", &[(Api::Pure, "dumps")]),
    Library::only("unittest", &[(Api::Pure, "TestCase main skip skipIf skipUnless expectedFailure")]),
    Library::only("socket", &[(Api::Pure, "gethostname")]),
    Library::only("signal", &[(Api::Pure, "signal SIGINT SIGTERM SIGKILL SIGPIPE SIG_DFL SIG_IGN")]),
    Library::only("types", &[(Api::Pure, "SimpleNamespace MappingProxyType")]),
    Library::pure(
        "collections collections.abc __future__ abc array bisect calendar cmath colorsys configparser copy csv \
        dataclasses datetime decimal difflib enum errno fnmatch fractions functools graphlib hashlib heapq hmac html \
        html.parser ipaddress itertools keyword locale math mimetypes numbers operator platform plistlib queue random \
        secrets shlex stat statistics string struct sysconfig textwrap time traceback unicodedata urllib.error \
        urllib.parse uuid warnings weakref zoneinfo dateutil dateutil.parser packaging packaging.version tabulate tqdm \
        concurrent concurrent.futures threading",
        &[],
    ),
];
