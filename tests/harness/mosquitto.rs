use super::*;
use std::{fs, os::unix::fs::PermissionsExt, process::Command};

pub struct Mosquitto {
    pub port: u16,
    pub dir: tempfile::TempDir,
    process: Option<Process>,
}

impl Mosquitto {
    /// One that has not been started. `{dir}` in `settings` is its folder.
    pub fn prepare(settings: &str) -> Self {
        let (dir, port) = (tempfile::tempdir().unwrap(), free_port());
        fs::set_permissions(dir.path(), fs::Permissions::from_mode(0o777)).unwrap();
        let settings = settings.replace("{dir}", dir.path().to_str().unwrap());
        fs::write(
            dir.path().join("mosquitto.conf"),
            format!("set_tcp_nodelay true\nlistener {port} 127.0.0.1\n{settings}\n"),
        )
        .unwrap();
        Self { port, dir, process: None }
    }

    pub fn new() -> Self {
        let mut broker = Self::prepare("allow_anonymous true\nmax_queued_messages 100000");
        broker.start();
        broker
    }

    pub fn start(&mut self) {
        let process = Process::start(Command::new("mosquitto").arg("-c").arg(self.dir.path().join("mosquitto.conf")));
        process.line(" running");
        self.process = Some(process);
    }

    /// It loses all its state.
    pub fn kill(&mut self) {
        self.process = None;
    }

    pub fn home(&self, id: &str, settings: &str) -> Home {
        Home::new(&format!("node.id = '{id}'\nmqtt.broker = 'mqtt://127.0.0.1:{}'\n{settings}", self.port))
    }

    pub fn node(&self, id: &str, settings: &str) -> Node {
        self.home(id, settings).start()
    }

    /// Two nodes, each with its id and settings, once the first has heard of the second.
    pub fn pair(&self, first: (&str, &str), second: (&str, &str)) -> [Node; 2] {
        let nodes = [first, second].map(|(id, settings)| self.node(id, settings));
        until("the first node knows the second", || {
            let roster = nodes[0].ok(json!({"op": "roster", "headers": {"toNodeId": first.0}}));
            roster["nodes"].as_array().unwrap().len() == 2
        });
        nodes
    }
}
