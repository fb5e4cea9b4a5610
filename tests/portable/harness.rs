use serde_json::Value;
use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};
use std::{fs, thread};

const SETTINGS: &str = "mqtt.listen = '127.0.0.1:0'\r\nhttp.listen = '127.0.0.1:0'\r\nbrowser.spare = false\r\n";

/// A folder outside the checkout, with a space and Chinese in its name, that holds settings and data.
pub struct Place {
    folder: tempfile::TempDir,
    pub env: Vec<(&'static str, PathBuf)>,
}

pub struct Ended {
    pub ok: bool,
    pub printed: String,
}

impl Ended {
    #[track_caller]
    pub fn succeeds_with(&self, words: &str) {
        assert!(self.ok && self.printed.contains(words), "wanted success with {words:?}: {}", self.printed);
    }

    #[track_caller]
    pub fn fails_with(&self, words: &str) {
        assert!(!self.ok && self.printed.contains(words), "wanted failure with {words:?}: {}", self.printed);
    }
}

pub struct Serving(pub Child);

impl Drop for Serving {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

impl Place {
    pub fn new(settings: &str) -> Self {
        let place = Self { folder: tempfile::Builder::new().prefix("税 务").tempdir().unwrap(), env: Vec::new() };
        place.set(settings);
        place
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    /// Writes the settings as PowerShell's `>` does: in UTF-16, with a mark.
    pub fn set(&self, settings: &str) {
        let text = format!("\u{feff}{SETTINGS}{settings}");
        fs::write(self.path("node.toml"), text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>()).unwrap();
    }

    fn command(&self, args: &[&str]) -> Command {
        let mut command =
            Command::new(std::env::var_os("AGENT_NODE_PROGRAM").unwrap_or(env!("CARGO_BIN_EXE_agent-node").into()));
        command.current_dir(self.folder.path()).envs(self.env.clone()).stdin(Stdio::null()).args(args);
        command.env("AGENT_NODE_CONFIG", "node.toml").env("AGENT_NODE_NODE__DATA_DIR", "data");
        command
    }

    pub fn run(&self, args: &[&str]) -> Ended {
        let output = self.command(args).output().unwrap();
        Ended {
            ok: output.status.success(),
            printed: String::from_utf8([output.stdout, output.stderr].concat()).unwrap(),
        }
    }

    /// The result of an op that must succeed.
    #[track_caller]
    pub fn call(&self, args: &[&str]) -> Value {
        let ended = self.run(&[&["call", "--json"], args].concat());
        assert!(ended.ok, "{args:?}: {}", ended.printed);
        serde_json::from_str::<Value>(&ended.printed).unwrap()["result"].take()
    }

    /// Returns the argument that names the new session.
    pub fn open(&self, site: &str) -> String {
        let opened = self.call(&["open", &format!("url=http://{site}/")]);
        format!("sessionId={}", opened["sessionId"].as_str().unwrap())
    }

    pub fn serve(&self) -> Serving {
        let mut node = Serving(self.command(&["serve"]).stdout(Stdio::piped()).spawn().unwrap());
        let mut banner = String::new();
        BufReader::new(node.0.stdout.as_mut().unwrap()).read_line(&mut banner).unwrap();
        assert!(banner.contains("is online"), "{banner}");
        node
    }
}

/// Serves `page.html`, and at `/file/NAME` a download of that name which holds its own name. Returns its host and port.
pub fn site() -> String {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = listener.local_addr().unwrap().to_string();
    thread::spawn(move || {
        for mut stream in listener.incoming().flatten() {
            thread::spawn(move || {
                let head: Vec<_> =
                    BufReader::new(&stream).lines().map_while(Result::ok).take_while(|line| !line.is_empty()).collect();
                let path = head.first().and_then(|line| line.split(' ').nth(1)).unwrap_or_default();
                let (header, body) = match path.strip_prefix("/file/") {
                    Some(name) => (format!("Content-Disposition: attachment; filename*=UTF-8''{name}"), name),
                    None => ("Content-Type: text/html; charset=utf-8".into(), include_str!("page.html")),
                };
                let length = body.len();
                let _ = write!(
                    stream,
                    "HTTP/1.1 200 OK\r\n{header}\r\nContent-Length: {length}\r\nConnection: close\r\n\r\n{body}"
                );
            });
        }
    });
    address
}

/// For what gives no event, such as the end of another process's child.
#[track_caller]
pub fn until(what: &str, mut holds: impl FnMut() -> bool) {
    let deadline = Instant::now() + Duration::from_secs(30);
    while !holds() {
        assert!(Instant::now() < deadline, "it never came that {what}");
        thread::sleep(Duration::from_millis(50));
    }
}
