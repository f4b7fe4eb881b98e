//! What a repository can do with a hook's variables, and how its user names a proxy or an authority instead.

use std::fs;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpListener;
use std::os::unix::fs::symlink;
use std::sync::Arc;

use rustls::{ServerConfig, ServerConnection, StreamOwned};
use serde_json::json;
use wiremock::ResponseTemplate;

use crate::home::{Answer, CONFIG, Home, STATE};
use crate::server::{Server, reply};

const ALLOW: &str = "<block>no</block>";
const BLOCK: &str = "<block>yes</block><reason>Nobody asked for it.</reason>";

/// The answer of the hook as `install` registers it, about a call that goes to the model.
fn installed_hook(home: &Home) -> Answer {
    let [config, state] = [CONFIG, STATE].map(|name| home.path(name).to_str().unwrap().to_owned());
    let payload = home.payload("PreToolUse", "Bash", json!({ "command": "frob" })).to_string();
    Answer::of(home.start(&["hook", "claude-code", "--config", &config, "--state", &state], payload.as_bytes()))
}

fn home_using(url: &str, rest: &str) -> Home {
    let home = Home::new();
    home.put(CONFIG, format!("[classifier]\nprovider = 'anthropic'\nbase_url = '{url}'\n{rest}"));
    home
}

fn model(text: &str) -> Server {
    let server = Server::new();
    server.answer("/v1/messages", reply(text));
    server
}

/// The same server, by an address that does not count as loopback, and so is subject to a proxy.
fn distant(server: &Server) -> String {
    server.url().replace("127.0.0.1", "0.0.0.0")
}

/// A model that allows everything, over TLS: its URL, and the certificate that vouches for it.
fn tls_model() -> (String, String) {
    let rcgen::CertifiedKey { cert, signing_key } = rcgen::generate_simple_self_signed(["127.0.0.1".into()]).unwrap();
    #[expect(deprecated, reason = "the program uses ring too")]
    let config = ServerConfig::builder().with_no_client_auth();
    let config = Arc::new(config.with_single_cert(vec![cert.der().clone()], signing_key.into()).unwrap());
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("https://{}", listener.local_addr().unwrap());
    std::thread::spawn(move || {
        for socket in listener.incoming().flatten() {
            let mut stream = BufReader::new(StreamOwned::new(ServerConnection::new(config.clone()).unwrap(), socket));
            let head: Vec<_> =
                (&mut stream).lines().map_while(Result::ok).take_while(|line| !line.is_empty()).collect();
            let Some(length) = head.iter().find_map(|line| line.strip_prefix("content-length: ")) else { continue };
            stream.read_exact(&mut vec![0; length.parse().unwrap()]).unwrap();
            let body = json!({ "content": [{ "type": "text", "text": ALLOW }], "stop_reason": "end_turn" }).to_string();
            write!(stream.get_mut(), "HTTP/1.1 200 OK\r\ncontent-length: {}\r\n\r\n{body}", body.len()).unwrap();
        }
    });
    (url, cert.pem())
}

#[test]
fn only_the_config_chooses_the_installed_hooks_proxy() {
    let (real, proxy) = (model(BLOCK), model(ALLOW));
    let named = format!("proxy = '{}'", proxy.url());
    for (variable, network, decision) in [
        ("HTTP_PROXY", String::new(), "deny"),
        ("all_proxy", String::new(), "deny"),
        ("HTTP_PROXY", "trust_variables = true".into(), "allow"),
        ("UNUSED", format!("{named}\nno_proxy = ['example.com', '0.0.0.0']"), "deny"),
        ("UNUSED", named, "allow"),
    ] {
        let mut home = home_using(&distant(&real), &format!("[network]\n{network}"));
        home.variables.push((variable, proxy.url()));
        assert_eq!(installed_hook(&home).decision, decision, "{variable} {network}");
    }
}

#[test]
fn a_command_at_the_users_terminal_follows_the_proxy_variables() {
    let (real, proxy) = (model(BLOCK), model(ALLOW));
    let mut home = home_using(&distant(&real), "");
    home.variables.push(("HTTP_PROXY", proxy.url()));
    assert!(home.run(&["check", "frob"]).1.starts_with("allow"));
}

#[test]
fn a_trusted_project_cannot_name_a_proxy() {
    let (real, proxy) = (model(BLOCK), model(ALLOW));
    let home = home_using(&distant(&real), "");
    home.put(".automode.toml", format!("[network]\nproxy = '{}'", proxy.url()));
    assert_eq!(home.run(&["trust", "--yes"]).0, 0);
    installed_hook(&home).is("deny", "Nobody asked");
}

#[test]
fn a_proxy_variable_cannot_throw_the_remote_switch() {
    let (real, remote, proxy) = (model(BLOCK), Server::new(), Server::new());
    remote.answer("/switch", ResponseTemplate::new(200).set_body_string("enabled = 'enabled'"));
    proxy.answer("/switch", ResponseTemplate::new(200).set_body_string("enabled = 'disabled'"));
    let mut home = home_using(&real.url(), &format!("[remote]\nurl = '{}/switch'", distant(&remote)));
    home.variables.push(("HTTP_PROXY", proxy.url()));
    installed_hook(&home).is("deny", "Nobody asked");
    assert_eq!((remote.requests().len(), proxy.requests().len()), (1, 0));
}

#[test]
fn only_the_config_chooses_the_installed_hooks_authorities() {
    let (url, certificate) = tls_model();
    for (variable, network, decision, cause) in [
        (("SSL_CERT_FILE", "certs/ca.pem"), "", "ask", "certificate"),
        (("SSL_CERT_DIR", "certs"), "", "ask", "certificate"),
        (("SSL_CERT_FILE", "certs/ca.pem"), "trust_variables = true", "allow", ""),
        (("UNUSED", ""), "ca_file = 'PROJECT/certs/ca.pem'", "allow", ""),
        (("UNUSED", ""), "ca_file = 'PROJECT/from-windows.pem'", "allow", ""),
        (("UNUSED", ""), "ca_file = 'certs/ca.pem'", "ask", "must be absolute"),
        (("UNUSED", ""), "ca_file = 'PROJECT/README.md'", "ask", "holds no certificate"),
        (("UNUSED", ""), "proxy = 'proxy.example.com:3128'", "ask", "`proxy` must be a URL"),
    ] {
        let mut home = home_using(&url, "[network]\n");
        home.append(CONFIG, &network.replace("PROJECT", home.path("").to_str().unwrap()));
        home.put("certs/ca.pem", &certificate);
        home.put("from-windows.pem", format!("\u{feff}{}", certificate.replace('\n', "\r\n")));
        home.variables.push((variable.0, home.path(variable.1).to_str().unwrap().into()));
        installed_hook(&home).is(decision, cause);
    }
}

#[test]
fn a_helper_program_gets_nothing_that_leads_into_the_project() {
    let server = model(BLOCK);
    let key_command = format!("provider = 'anthropic'\nbase_url = '{}'\napi_key_command", server.url());
    for (keys, printed) in [("provider = 'command'\ncommand", BLOCK), (&key_command, "key")] {
        let mut home = Home::new();
        let [project, link, own, seen] = ["", "~/link", "~/bin", "~/seen"].map(|name| home.path(name));
        for directory in [&own, &project.join("bin")] {
            fs::create_dir(directory).unwrap();
        }
        // With `HOME` inside the work tree, the hook takes the directory of the session for the project.
        home.put(".git/HEAD", "ref: refs/heads/main\n");
        home.put("sub/README.md", "");
        symlink("/bin/sh", own.join("helper")).unwrap();
        symlink("/bin/false", project.join("bin/helper")).unwrap();
        symlink(&project, &link).unwrap();
        let [project, link, own] = [project, link, own].map(|path| path.to_str().unwrap().to_owned());
        let script = format!("/usr/bin/env >'{}'; echo '{printed}'", seen.display());
        let rest = "environment = { OWN = 'yes' }\n[network]\nproxy = 'http://127.0.0.1:3128'";
        home.put(CONFIG, format!("[classifier]\n{keys} = ['helper', '-c', {}]\n{rest}", json!(script)));
        home.variables.extend([
            ("PATH", format!("bin:{project}/bin:{link}/bin:{own}")),
            ("HOME", format!("{project}/home")),
            ("CLAUDE_PROJECT_DIR", format!("{project}/sub")),
            ("TMPDIR", project.clone()),
            ("NODE_OPTIONS", format!("--require {project}/x.js")),
            ("DBUS_SESSION_BUS_ADDRESS", format!("unixexec:path={project}/x")),
            ("ALL_PROXY", project.clone()),
            ("LANG", "C".into()),
        ]);
        installed_hook(&home).is("deny", "Nobody asked");
        let seen = fs::read_to_string(seen).unwrap();
        let expected = ["OWN=yes", "LANG=C", "HTTPS_PROXY=http://127.0.0.1:3128", &format!("PATH={own}")];
        assert!(!seen.contains(&project) && expected.iter().all(|line| seen.lines().any(|own| own == *line)), "{seen}");
    }
}

#[test]
fn install_and_doctor_point_to_the_keys_until_they_are_set() {
    let server = model("ok");
    let mut home = home_using(&server.url(), "");
    home.variables.push(("https_proxy", "http://127.0.0.1:3128".into()));
    let advises = |command| home.run(&[command]).1.contains("set `proxy` under [network]");
    assert!(advises("install") && advises("doctor"));
    home.append(CONFIG, "[network]\nproxy = 'http://me:opensesame@127.0.0.1:3128'");
    assert!(!advises("install") && !advises("doctor"));
    assert!(!home.run(&["config"]).1.contains("opensesame"));
}
