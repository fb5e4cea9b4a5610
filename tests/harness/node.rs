use super::*;
use rustix::process::{Pid, Signal, kill_process};
use std::io::{BufRead, BufReader, Read};
use std::process::{Child, Command, Output, Stdio};
use std::{fs, sync::Arc};
use tempfile::TempDir;

/// A child process whose output is collected, and that does not outlive its test.
pub struct Process {
    pub child: Child,
    pub lines: Arc<Log<String>>,
}

/// The last line of a process's output.
pub const ENDED: &str = "(the output has ended)";

impl Process {
    pub fn start(command: &mut Command) -> Self {
        let mut child = command
            .stdin(Stdio::null())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap_or_else(|cause| panic!("{command:?}: {cause}; run scripts/setup test"));
        let lines = Arc::<Log<String>>::default();
        let collect = |from: Box<dyn Read + Send>, lines: Arc<Log<String>>| {
            move || BufReader::new(from).lines().map_while(Result::ok).for_each(|line| lines.push(line))
        };
        let out = std::thread::spawn(collect(Box::new(child.stdout.take().unwrap()), lines.clone()));
        let (errors, all) = (collect(Box::new(child.stderr.take().unwrap()), lines.clone()), lines.clone());
        std::thread::spawn(move || {
            errors();
            out.join().unwrap();
            all.push(ENDED.into());
        });
        Self { child, lines }
    }

    /// The first line that has `wording`.
    #[track_caller]
    pub fn line(&self, wording: &str) -> String {
        let line = self.lines.wait(|line| line.contains(wording) || line == ENDED);
        assert!(line.contains(wording), "no {wording:?} in:\n{}", self.output());
        line
    }

    /// The last word of that line.
    #[track_caller]
    pub fn word(&self, wording: &str) -> String {
        self.line(wording).split(' ').next_back().unwrap().into()
    }

    pub fn output(&self) -> String {
        self.lines.all().join("\n")
    }

    pub fn signal(&self, signal: Signal) {
        kill_process(Pid::from_child(&self.child), signal).unwrap();
    }

    /// Waits for its end, and returns whether that was a success.
    #[track_caller]
    pub fn ends_well(&mut self) -> bool {
        self.line(ENDED);
        self.child.wait().unwrap().success()
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.child.kill().and_then(|()| self.child.wait());
    }
}

/// A settings file and a data folder. Loopback is allowed unless the settings say otherwise.
pub struct Home {
    pub dir: TempDir,
    pub env: Vec<(&'static str, String)>,
}

impl Home {
    pub fn new(settings: &str) -> Self {
        let home = Self { dir: tempfile::tempdir().unwrap(), env: Vec::new() };
        home.configure(settings);
        home
    }

    pub fn configure(&self, settings: &str) {
        let mut all: toml::Table = settings.parse().unwrap();
        let defaults = "policy.allow_domains = ['127.0.0.1', 'localhost']\nbrowser.spare = false\nhttp.listen = '127.0.0.1:0'\nmqtt.listen = '127.0.0.1:0'";
        for (name, defaults) in defaults.parse::<toml::Table>().unwrap() {
            let section = all.entry(name).or_insert(toml::Table::new().into()).as_table_mut().unwrap();
            for (key, value) in defaults.as_table().unwrap() {
                section.entry(key).or_insert(value.clone());
            }
        }
        fs::write(self.path("node.toml"), all.to_string()).unwrap();
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.dir.path().join(name)
    }

    /// Gives the node a display, and returns its server.
    pub fn add_display(&mut self) -> Process {
        let arguments = ["-displayfd", "1", "-nolisten", "tcp", "-screen", "0", "1400x900x24"];
        let display = Process::start(Command::new("Xvfb").args(arguments));
        self.env.push(("DISPLAY", format!(":{}", display.lines.wait(|line| line.parse::<u32>().is_ok()))));
        display
    }

    pub fn command(&self, args: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_agent-node"));
        command.args(args).args(["--config", "node.toml", "--data-dir", "data"]).current_dir(self.dir.path());
        command.env_remove("LANG").env_remove("DISPLAY").envs(self.env.clone());
        command
    }

    /// Runs a command to its end. Returns whether it succeeded, and what it printed.
    pub fn cli(&self, args: &[&str]) -> (bool, String) {
        let Output { status, stdout, stderr } = self.command(args).output().unwrap();
        (status.success(), String::from_utf8([stdout, stderr].concat()).unwrap())
    }

    pub fn start(self) -> Node {
        self.start_as("test.caller", None)
    }

    pub fn start_as(self, name: &str, password: Option<&str>) -> Node {
        let process = Process::start(&mut self.command(&["serve"]));
        process.line("Try, in another terminal");
        let port =
            process.line("  broker ").trim_end_matches(" (embedded)").rsplit(':').next().unwrap().parse().unwrap();
        let console = process.word("  console ");
        let (url, token) = console.split_once("/?token=").unwrap();
        let bus = Bus::try_new(port, name, password).unwrap();
        bus.subscribe(NOTIFY);
        Node {
            id: process.line("agent-node ").split(' ').nth(1).unwrap().into(),
            url: url.into(),
            token: token.into(),
            port,
            bus,
            process,
            home: self,
        }
    }

    /// The processes that run from the data folder: the node's browsers.
    pub fn browsers(&self) -> Vec<Pid> {
        let own = format!("--user-data-dir={}", self.path("data").display());
        let runs_here = |pid: &Pid| {
            fs::read(format!("/proc/{pid}/cmdline")).is_ok_and(|line| String::from_utf8_lossy(&line).contains(&own))
        };
        fs::read_dir("/proc")
            .unwrap()
            .filter_map(|entry| Pid::from_raw(entry.ok()?.file_name().to_str()?.parse().ok()?))
            .filter(runs_here)
            .collect()
    }

    /// Those, and the processes that they have started.
    pub fn browser_family(&self) -> Vec<Pid> {
        let children = |pid: Pid| {
            let threads = fs::read_dir(format!("/proc/{pid}/task")).into_iter().flatten().flatten();
            let listed: String =
                threads.filter_map(|thread| fs::read_to_string(thread.path().join("children")).ok()).collect();
            listed.split_whitespace().filter_map(|child| Pid::from_raw(child.parse().ok()?)).collect::<Vec<_>>()
        };
        std::iter::successors(Some(self.browsers()), |level| {
            Some(level.iter().copied().flat_map(children).collect()).filter(|next: &Vec<_>| !next.is_empty())
        })
        .flatten()
        .collect()
    }

    /// Everything in the data folder but the browsers' own files, as text.
    pub fn stored(&self) -> String {
        fn read(path: &Path) -> Vec<u8> {
            match fs::read_dir(path) {
                _ if path.ends_with("scratch") => Vec::new(),
                Ok(entries) => entries.flat_map(|entry| read(&entry.unwrap().path())).collect(),
                Err(_) => fs::read(path).unwrap_or_default(),
            }
        }
        String::from_utf8_lossy(&read(&self.path("data"))).into()
    }
}

/// A running node with a caller on its bus.
pub struct Node {
    pub id: String,
    pub url: String,
    pub token: String,
    pub port: u16,
    pub bus: Bus,
    pub process: Process,
    pub home: Home,
}

impl std::ops::Deref for Node {
    type Target = Bus;
    fn deref(&self) -> &Bus {
        &self.bus
    }
}

impl Node {
    pub fn new(settings: &str) -> Self {
        Home::new(settings).start()
    }

    pub fn stop(mut self, signal: Signal) -> Home {
        self.process.signal(signal);
        assert_eq!(self.process.ends_well(), signal != Signal::KILL, "{}", self.process.output());
        lacks(self.process.output(), "panicked");
        self.home
    }

    /// Gives the running node other settings. Returns what it says of that.
    pub fn reload(&self, settings: &str) -> String {
        let start = self.process.lines.len();
        self.home.configure(settings);
        self.process.signal(Signal::HUP);
        self.process.lines.find(start, PATIENCE, |line| line.contains("reloaded")).unwrap()
    }

    pub fn kill_browsers(&self) {
        for pid in self.home.browsers() {
            let _ = kill_process(pid, Signal::KILL);
        }
    }

    /// Calls the HTTP API with a token. Returns the status and the body.
    pub fn api(&self, token: &str, route: &str, body: Option<String>) -> (u16, Value) {
        let url = format!("{}/api/studio/a2a/{route}", self.url);
        let request = body.map_or_else(|| http().get(&url), |body| http().post(&url).body(body));
        let response = request.bearer_auth(token).send().unwrap();
        (response.status().as_u16(), serde_json::from_slice(&response.bytes().unwrap()).unwrap_or_default())
    }

    /// All that the node has said or stored.
    pub fn everything(&self) -> String {
        format!("{:?}\n{}\n{}", self.heard.all(), self.process.output(), self.home.stored())
    }
}

/// A site with one page, and a node with default settings.
pub fn stage(html: &str) -> (Site, Node) {
    (Site::with(html), Node::new(""))
}

pub fn python() -> Command {
    Command::new(repository("target/python/bin/python"))
}
