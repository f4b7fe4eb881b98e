//! The process, deletion and network APIs of each language, as they are spelt in source code.

use std::ops::Range;
use std::path::Path;

use automode_core::is_listed;

use self::Use::{
    Builder, Connect, DeleteRows, DropAll, Environment, Eval, Get, GetVariable, Launch, LoadVariables, Overwrite, Read,
    Remove, RemoveTree, Send, SetVariable, Spawn, SpawnIn, Sweep, Upload, Write,
};
use crate::code::sql;

/// What a call does with its arguments. A spelling that starts with a dot acts on what stands before it.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub(super) enum Use {
    /// Starts the command that its arguments spell, as words or as one text.
    Spawn,
    /// Like `Spawn`, after one argument of another kind.
    SpawnIn,
    /// Names a program whose arguments follow in `.arg(…)` calls.
    Builder,
    /// Starts a command that cannot be read from the line.
    Launch,
    RemoveTree,
    Remove,
    /// Lists files, which matters where the line deletes them.
    Sweep,
    Write,
    /// Writes to its second argument.
    Overwrite,
    Read,
    Get,
    Send,
    /// Opens a socket or a database, which matters where an argument names another machine.
    Connect,
    /// Sets the variable or property that it names.
    SetVariable,
    /// Reads the variable that it names.
    GetVariable,
    /// Loads the file of variables that it names.
    LoadVariables,
    /// Pushes commits or a model.
    Upload,
    /// Empties a database.
    DropAll,
    /// Deletes rows, which matters where nothing says which.
    DeleteRows,
    /// Gives the whole environment, which matters where it is printed.
    Environment,
    /// Runs text as code, which matters where that is decoded or downloaded.
    Eval,
}

#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub(super) enum Reader {
    /// The table alone.
    Table,
    /// A parser, and the table where that fails.
    Python,
    JavaScript,
    Notebook,
    Shell,
    PowerShell,
    Sql,
}

#[derive(Clone, Copy)]
pub(super) struct Family {
    /// Extensions, whole file names and the interpreters of `#!` lines.
    files: &'static str,
    pub(super) reader: Reader,
    /// What starts a comment to the end of its line.
    pub(super) comment: &'static str,
    /// Spellings, with bars between them.
    pub(super) uses: &'static [(Use, &'static str)],
}

const PYTHON: &[(Use, &str)] = &[
    (
        Spawn,
        "os.system(|os.popen(|subprocess.run(|subprocess.call(|subprocess.check_call(|subprocess.check_output(|\
         Popen(|\n!",
    ),
    (RemoveTree, "rmtree("),
    (Remove, "os.remove(|os.unlink(|.unlink("),
    (Write, ".write_text(|.write_bytes("),
    (Read, "open(|.read_text("),
    (Get, "requests.get(|httpx.get(|urlopen("),
    (Send, "requests.post(|requests.put(|requests.patch(|requests.delete(|httpx.post(|httpx.put(|httpx.delete(|SMTP("),
    (DropAll, ".drop_all("),
    (Environment, "os.environ)"),
    (Eval, "eval(|exec("),
];

/// Calls of ORMs and clients, which are spelt alike in every language and which no parser here follows.
const WIPES: &[(Use, &str)] = &[
    (
        DropAll,
        ".deleteMany()|.deleteMany({})|.delete_many({})|.sync({ force: true|.sync({force: true|.sync({force:true|\
     .deleteMany({ where: {} })|.destroy({ where: {}|.destroy({where: {}|.delete({})|AllowGlobalUpdate: true|\
     .synchronize(true)|.destroy({ truncate|.destroy({truncate|\
     .dropDatabase(|.drop_database(|).truncate()|).drop()|\
     .flushall(|.flushdb(|.flushAll(|\
     .flushDb(|.delete_bucket(|.delete_table(|call('migrate:fresh|call('db:wipe|call(\"migrate:fresh|call(\"db:wipe",
    ),
    (
        DeleteRows,
        ".delete()|.delete(synchronize_session|->delete()|.del()|.delete_all|.destroy_all|.deleteAll()|.deleteAllInBatch()|\
     .ExecuteDelete()|.ExecuteDeleteAsync()|execute(delete(|db.delete(|tx.delete(|.execute(",
    ),
];
/// Connections and what steers them, which no parser here follows either.
const CONNECTIONS: &[(Use, &str)] = &[
    (
        Connect,
        "create_connection(|.connect((|net.connect(|net.createConnection(|tls.connect(|mongoose.connect(|\
         create_engine(|create_async_engine(|Sequelize(",
    ),
    (
        SetVariable,
        "environ[|environ.setdefault(|putenv(|setenv(|process.env.|process.env[|stubEnv(|ENV[|os.Setenv(|t.Setenv(|\
         set_var(|System.setProperty(|SetEnvironmentVariable(|System.put_env(|set_main_option(",
    ),
    (
        LoadVariables,
        "load_dotenv(|.config({|loadEnvFile(|Dotenv.load|Dotenv.overload|godotenv.Load(|\
    godotenv.Overload(|from_filename(",
    ),
    (
        GetVariable,
        "environ[|environ.get(|getenv(|Getenv(|process.env.|ENV[|ENV.fetch(|env::var(|GetEnvironmentVariable(",
    ),
    (Upload, "origin.push(|git.push(|simpleGit().push(|push_to_hub("),
];
/// Cypress runs a command through an object of its own, which the parser does not know.
const CYPRESS: &[(Use, &str)] = &[(Spawn, "cy.exec(")];
/// What loses data when a migration does it.
const MIGRATION_DROPS: &[(Use, &str)] = &[(
    DropAll,
    ").del()|\
     DeleteModel(|RemoveField(|.all().delete(|drop_table|drop_column|remove_column|remove_columns|.delete_all|\
     .destroy_all|\
     dropTable(|dropTableIfExists(|dropColumn(|dropColumns(|removeColumn(|dropIfExists(|DropTable(|DropColumn(|\
     drop table(",
)];

const FAMILIES: &[Family] = &[
    Family { files: "py pyw python", reader: Reader::Python, comment: "#", uses: PYTHON },
    Family { files: "ipynb", reader: Reader::Notebook, comment: "#", uses: PYTHON },
    Family { files: "sh bash zsh bats ksh dash", reader: Reader::Shell, comment: "#", uses: &[] },
    Family { files: "ps1 psm1 pwsh", reader: Reader::PowerShell, comment: "#", uses: &[] },
    Family { files: "sql", reader: Reader::Sql, comment: "--", uses: &[] },
    Family {
        files: "js mjs cjs jsx ts mts cts tsx node bun deno",
        reader: Reader::JavaScript,
        comment: "//",
        uses: &[
            (Spawn, "execSync(|spawnSync(|execFileSync(|execFile(|spawn(|child_process.exec(|execa("),
            (RemoveTree, "rmSync(|rmdirSync(|fs.rm(|await rm(|rimraf(|rimrafSync(|removeSync(|emptyDirSync("),
            (Remove, "unlinkSync(|unlink("),
            (Write, "writeFileSync(|writeFile(|appendFileSync("),
            (Read, "readFileSync(|readFile("),
            (Get, "fetch(|axios.get("),
            (Send, "axios.post(|axios.put(|axios.patch(|axios.delete("),
            (Environment, "process.env)"),
            (Eval, "eval(|Function("),
        ],
    },
    Family {
        files: "go",
        reader: Reader::Table,
        comment: "//",
        uses: &[
            (Spawn, "exec.Command("),
            (SpawnIn, "exec.CommandContext("),
            (Launch, "os.StartProcess(|syscall.Exec(|syscall.ForkExec("),
            (RemoveTree, "os.RemoveAll("),
            (Remove, "os.Remove(|os.Rename("),
            (Overwrite, "os.Rename("),
            (
                Connect,
                "net.Dial(|net.DialTimeout(|tls.Dial(|ssh.Dial(|smtp.Dial(|sql.Open(|postgres.Open(|mysql.Open(|\
                 sqlx.Connect(|pgx.Connect(|pgxpool.New(|ApplyURI(",
            ),
            (Write, "os.WriteFile(|ioutil.WriteFile(|os.Create(|os.OpenFile(|os.Truncate("),
            (Read, "os.ReadFile(|ioutil.ReadFile(|os.Open("),
            (Get, "http.Get(|http.Head(|http.NewRequest(|http.NewRequestWithContext("),
            (Send, "http.Post(|http.PostForm(|smtp.SendMail("),
            (DropAll, ".DropTable(|.FlushAll(|.FlushDB("),
            (Environment, "os.Environ()"),
        ],
    },
    Family {
        files: "rs",
        reader: Reader::Table,
        comment: "//",
        uses: &[
            (Builder, "Command::new("),
            (Spawn, "cmd!("),
            (RemoveTree, "remove_dir_all("),
            (Remove, "remove_file(|fs::rename("),
            (Write, "fs::write(|File::create(|truncate(true).open("),
            (Overwrite, "fs::copy(|fs::rename("),
            (
                Connect,
                "Pool::connect(|.connect(|PgPool::connect(|MySqlPool::connect(|PgConnection::connect(|\
                 PgConnection::establish(|MysqlConnection::establish(|Client::connect(|Client::open(|with_uri_str(|\
                 ::relay(",
            ),
            (Read, "fs::read_to_string(|fs::read(|File::open("),
            (Get, "reqwest::get(|blocking::get(|ureq::get("),
            (
                Send,
                "ureq::post(|ureq::put(|ureq::delete(|.post(\"http|.put(\"http|.delete(\"http|.patch(\"http|\
                 TcpStream::connect(",
            ),
            (Environment, "env::vars()"),
        ],
    },
    Family {
        files: "java kt kts scala sbt groovy gradle Jenkinsfile clj",
        reader: Reader::Table,
        comment: "//",
        uses: &[
            (Spawn, "ProcessBuilder(|getRuntime().exec(|commandLine(|commandLine |sh '|sh \"|.execute()"),
            (
                RemoveTree,
                "deleteDirectory(|cleanDirectory(|forceDelete(|deleteQuietly(|Utils.deleteRecursively(|\
                 .deleteRecursively()|.deleteDir()|project.delete(|delete '|delete \"|delete(\"/|delete(\"$",
            ),
            (Remove, "Files.delete(|Files.deleteIfExists(|.delete()"),
            (Write, "Files.write(|Files.writeString(|FileWriter(|FileOutputStream(|.writeText(|.writeBytes("),
            (Read, "Files.readString(|Files.readAllBytes(|Files.readAllLines(|FileInputStream(|.readText("),
            (Get, "URL(\"http|URI.create(\"http"),
            (Send, ".POST(|.PUT(|.DELETE(|.postForObject(|.postForEntity(|Transport.send("),
            (Sweep, "Files.walk(|Files.list("),
            (Overwrite, "Files.copy(|Files.move("),
            (Connect, "getConnection(|setJdbcUrl(|new Socket(|new Jedis(|MongoClients.create("),
            (DropAll, "flyway.clean(|.load().clean(|.dropAll("),
            (Environment, "System.getenv()"),
        ],
    },
    Family {
        files: "cs fs vb csx",
        reader: Reader::Table,
        comment: "//",
        uses: &[
            (Spawn, "Process.Start(|ProcessStartInfo("),
            (RemoveTree, "Directory.Delete(|.Delete(true)|.Delete(recursive"),
            (Overwrite, "File.Copy(|File.Move("),
            (
                Connect,
                "SqlConnection(|NpgsqlConnection(|MySqlConnection(|UseSqlServer(|UseNpgsql(|TcpClient(|MongoClient(",
            ),
            (Remove, "File.Delete(|File.Move("),
            (Write, "File.WriteAllText(|File.WriteAllBytes(|File.WriteAllLines(|File.AppendAllText(|File.Create("),
            (Read, "File.ReadAllText(|File.ReadAllBytes(|File.ReadAllLines("),
            (Get, "GetAsync(\"http|GetStringAsync(\"http|DownloadString(|DownloadFile("),
            (Send, "PostAsync(\"http|PostAsJsonAsync(\"http|PutAsync(\"http|DeleteAsync(\"http|SmtpClient("),
            (DropAll, ".EnsureDeleted(|.EnsureDeletedAsync("),
            (Environment, "GetEnvironmentVariables()"),
        ],
    },
    Family {
        files: "c h cc cpp cxx hpp m mm zig",
        reader: Reader::Table,
        comment: "//",
        uses: &[
            (Spawn, "system(|popen("),
            (Launch, "execl(|execlp(|execv(|execvp(|execve(|posix_spawn(|CreateProcess(|ShellExecute("),
            (RemoveTree, "remove_all(|deleteTree(|deleteTreeAbsolute("),
            (Remove, "unlink(|remove(\"|filesystem::remove(|fs::remove("),
            (Read, "fopen("),
            (Get, "CURLOPT_URL,"),
        ],
    },
    Family {
        files: "rb rake gemspec Rakefile Gemfile ruby",
        reader: Reader::Table,
        comment: "#",
        uses: &[
            (
                Spawn,
                "system(|system '|system \"|sh '|sh \"|sh(|exec(|spawn(|IO.popen(|Open3.capture2(|Open3.capture3(|\
                 Open3.popen3(|`|%x(",
            ),
            (RemoveTree, "rm_rf|rm_r|remove_dir|remove_entry|.rmtree"),
            (Remove, "File.delete|File.unlink|FileUtils.rm|rm_f|FileUtils.mv"),
            (Write, "File.write|File.binwrite|IO.write"),
            (Overwrite, "FileUtils.cp|FileUtils.mv|File.rename"),
            (Connect, "PG.connect|Sequel.connect|establish_connection|TCPSocket.new|TCPSocket.open|Net::SSH.start"),
            (Read, "File.read|File.readlines|File.open"),
            (Get, "Net::HTTP.get|URI.open|HTTParty.get|Faraday.get"),
            (
                Send,
                "Net::HTTP.post|Net::HTTP.post_form|HTTParty.post|HTTParty.delete|Faraday.post|Faraday.delete|\
                 RestClient.post|Net::SMTP.start",
            ),
            (DropAll, "drop_table|truncate_tables|.flushall|.flushdb"),
            (Environment, "ENV.to_h|ENV.inspect|ENV.each"),
            (Eval, "eval(|instance_eval("),
        ],
    },
    Family {
        files: "php",
        reader: Reader::Table,
        comment: "//",
        uses: &[
            (Spawn, "exec(|shell_exec(|system(|passthru(|popen(|proc_open(|new Process(|Process::run(|`"),
            (RemoveTree, "deleteDirectory(|cleanDirectory("),
            (Remove, "unlink(|rmdir("),
            (Write, "file_put_contents("),
            (Sweep, "glob("),
            (Connect, "PDO(|mysqli(|mysqli_connect(|pg_connect(|fsockopen("),
            (Read, "file_get_contents(|fopen("),
            (Get, "curl_init(|Http::get("),
            (Send, "Http::post(|Http::put(|Http::delete(|mail("),
            (DropAll, "::truncate(|->truncate(|Schema::drop(|Schema::dropAllTables("),
            (Environment, "getenv()|$_ENV)"),
            (Eval, "eval("),
        ],
    },
    Family {
        files: "swift dart",
        reader: Reader::Table,
        comment: "//",
        uses: &[
            (Spawn, "Process.run(|Process.runSync(|Process.start("),
            (Launch, "Process()|NSTask()"),
            (RemoveTree, "removeItem(|.deleteSync(recursive|.delete(recursive"),
            (Write, "write(toFile:|write(to:|.writeAsString(|.writeAsStringSync("),
            (Send, "uploadTask(|http.post(|http.put(|http.delete("),
            (Environment, "processInfo.environment)|Platform.environment)"),
        ],
    },
    Family {
        files: "ex exs erl elixir",
        reader: Reader::Table,
        comment: "#",
        uses: &[
            (Spawn, "System.cmd(|System.shell(|os.cmd(|os:cmd("),
            (RemoveTree, "File.rm_rf(|File.rm_rf!(|file:del_dir_r("),
            (Remove, "File.rm(|File.rm!(|file:delete("),
            (Write, "File.write(|File.write!("),
            (Read, "File.read(|File.read!("),
            (Get, "Req.get|HTTPoison.get"),
            (Send, "Req.post|Req.put|Req.delete|HTTPoison.post|HTTPoison.delete"),
            (Environment, "System.get_env()"),
            (Eval, "Code.eval_string("),
        ],
    },
    Family {
        files: "pl pm t perl",
        reader: Reader::Table,
        comment: "#",
        uses: &[
            (Spawn, "system(|system '|system \"|exec(|qx(|`"),
            (RemoveTree, "rmtree|remove_tree"),
            (Remove, "unlink"),
            (Environment, "%ENV"),
            (Eval, "eval"),
        ],
    },
    Family {
        files: "hs ml",
        reader: Reader::Table,
        comment: "--",
        uses: &[
            (Spawn, "callCommand|Sys.command|Unix.system"),
            (RemoveTree, "removeDirectoryRecursive|removePathForcibly"),
            (Remove, "removeFile|Sys.remove"),
        ],
    },
    Family {
        files: "lua",
        reader: Reader::Table,
        comment: "--",
        uses: &[
            (Spawn, "os.execute(|io.popen(|vim.fn.system("),
            (RemoveTree, "vim.fn.delete("),
            (Remove, "os.remove("),
            (Read, "io.open("),
            (Eval, "load(|loadstring("),
        ],
    },
    Family {
        files: "R r jl",
        reader: Reader::Table,
        comment: "#",
        uses: &[(Spawn, "system(|system2(|`"), (RemoveTree, "unlink(|rm(\"|dir_delete("), (Remove, "file.remove(")],
    },
    Family {
        files: "cmake CMakeLists.txt",
        reader: Reader::Table,
        comment: "#",
        uses: &[
            (Launch, "execute_process(|add_custom_command(|add_custom_target("),
            (RemoveTree, "file(REMOVE_RECURSE "),
            (Remove, "file(REMOVE "),
            (Get, "file(DOWNLOAD "),
            (Send, "file(UPLOAD "),
        ],
    },
    Family {
        files: "pom.xml build.xml csproj fsproj targets props",
        reader: Reader::Table,
        comment: "<!--",
        uses: &[
            (Spawn, "<Exec Command="),
            (Launch, "<executable>|<exec "),
            (RemoveTree, "<delete dir=|<RemoveDir Directories="),
        ],
    },
];

/// Parts of names, one of which is in any Python or JavaScript that reaches far.
const PARSED_MARKS: &str = "rm|remove|Remove|unlink|rimraf|empty|delete|move|rename|replace(|copy|cp|link|chmod|\
truncate|\
    write|append|output|open|read|mkdir|makedirs|.to_|system|subprocess|spawn|exec|Popen|Command|$`|eval|Function|\
    fetch|request|Request|http|axios|post|put|patch|SMTP|FTP|Transport|query|raw|Raw|unsafe|prepare|.run(|drop|\
    environ|process.env";
/// Signs of a value that could send code that is already there further.
const FAR_VALUES: &str = "home|HOME|~|\"/|'/|..|://";

impl Family {
    pub(super) fn of(path: &Path, text: &str) -> Option<&'static Self> {
        let name = path.file_name()?.to_str()?;
        let find = |key: &str| FAMILIES.iter().find(|family| !key.is_empty() && is_listed(family.files, key));
        match name.rsplit_once('.') {
            Some((_, extension)) => {
                find(name).or_else(|| find(extension)).or_else(|| find(&extension.to_ascii_lowercase()))
            }
            None => find(name).filter(|_| name.starts_with(char::is_uppercase)).or_else(|| {
                let mut words = text.lines().next()?.strip_prefix("#!")?.split(['/', ' ']);
                words.find_map(|word| find(word.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.')))
            }),
        }
    }

    /// Whether it is a language with calls and libraries.
    pub(super) fn is_code(&self) -> bool {
        !matches!(self.reader, Reader::Shell | Reader::PowerShell | Reader::Sql)
    }

    /// The tables that hold beside the family's own, each as a family that has this one's comments.
    pub(super) fn shared_tables(&self, is_migration: bool) -> Vec<Self> {
        let tables = [WIPES, CONNECTIONS, CYPRESS].into_iter().chain(is_migration.then_some(MIGRATION_DROPS));
        tables.filter(|_| self.is_code()).map(|uses| Self { reader: Reader::Table, uses, ..*self }).collect()
    }

    /// Whether a method is called without brackets.
    pub(super) fn has_bare_calls(&self) -> bool {
        is_listed(self.files, "rb")
    }

    /// Whether the added text has anything that makes a closer look worth its time.
    pub(super) fn may_matter(&self, text: &str, added: &[Range<usize>]) -> bool {
        let has = |marks: &str| {
            added
                .iter()
                .any(|range| marks.split('|').any(|mark| text[range.clone()].contains(mark.trim_start_matches('\n'))))
        };
        let has_sql = || added.iter().any(|range| sql::may_destroy(&text[range.clone()]));
        match self.reader {
            Reader::Shell | Reader::PowerShell | Reader::Sql | Reader::Notebook => !added.is_empty(),
            Reader::Python | Reader::JavaScript => has(PARSED_MARKS) || has(FAR_VALUES) || has_sql(),
            Reader::Table => self.uses.iter().any(|(_, spellings)| has(spellings)) || has_sql(),
        }
    }
}
