//! Where a session can and cannot reach, judged by what a second server receives.

use crate::harness::*;
use rustix::process::Signal;
use std::io::{BufRead, BufReader, Write};
use std::{fs, net::TcpListener, net::TcpStream, net::UdpSocket, process::Command, sync::Arc};

/// Each way out that the leaky page tries. Its request goes to the path of that name.
const WAYS: [&str; 15] = [
    "script",
    "redirect",
    "image",
    "style",
    "fetch",
    "beacon",
    "events",
    "form",
    "frame",
    "popup",
    "worker",
    "service",
    "socket",
    "prefetch",
    "speculation",
];

/// A page that tries every way to `other`, and WebRTC to a UDP port. Returns what that port receives.
fn leaky(site: &Site, other: &Site) -> Arc<Log<usize>> {
    let udp = UdpSocket::bind("127.0.0.1:0").unwrap();
    let packets = Arc::<Log<usize>>::default();
    let page = include_str!("../pages/network/leaky.html");
    let udp_address = udp.local_addr().unwrap().to_string();
    site.page("/", &page.replace("{{other}}", &other.url()).replace("{{udp}}", &udp_address));
    site.on("/bounce", |hit| redirect(302, &hit.param("to").unwrap()));
    site.on("/service.js", |hit| {
        ([("content-type", "text/javascript")], format!("fetch('{}', {{mode: 'no-cors'}})", hit.param("to").unwrap()))
    });
    let log = packets.clone();
    std::thread::spawn(move || udp.recv(&mut [0; 1500]).map(|size| log.push(size)));
    packets
}

#[test]
fn an_unguarded_browser_gets_out_every_way() {
    let site = Site::new();
    let other = Site::new();
    let profile = tempfile::tempdir().unwrap();
    let packets = leaky(&site, &other);
    // Only the two test servers resolve, so that the browser's own services reach nothing.
    let flags = [
        "--headless",
        "--no-sandbox",
        "--disable-popup-blocking",
        "--disable-background-networking",
        "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
        "--remote-debugging-port=0",
    ];
    let program =
        ["google-chrome", "chromium", "chromium-browser"].into_iter().find_map(|name| which::which(name).ok()).unwrap();
    let mut command = Command::new(program);
    std::os::unix::process::CommandExt::process_group(&mut command, 0);
    let browser = Process::start(
        command.args(flags).arg(format!("--user-data-dir={}", profile.path().display())).arg(site.url()),
    );
    // A headless browser makes no speculative prefetch of its own accord, so that way has no control.
    let mut missed = Vec::new();
    for way in WAYS.into_iter().filter(|way| *way != "speculation") {
        if other.hits.find(0, PATIENCE / 4, |hit| hit.path[1..] == *way).is_none() {
            missed.push(way);
        }
    }
    let by_udp = packets.find(0, PATIENCE / 4, |_| true);
    rustix::process::kill_process_group(rustix::process::Pid::from_child(&browser.child), Signal::KILL).unwrap();
    assert!(missed.is_empty() && by_udp.is_some(), "{missed:?} {by_udp:?}");
}

#[test]
fn a_guarded_browser_gets_out_no_way() {
    for program in ["", "browser.program = 'chromium'"] {
        let site = Site::new();
        let other = Site::new();
        let packets = leaky(&site, &other);
        let node = Node::new(&format!("policy.allow_domains = ['127.0.0.1:{}']\n{program}", site.port));
        let tab = node.open(site.url());
        let host = format!("127.0.0.1:{}", other.port);
        has(&tab.opened["blocked"], &host);
        site.wait_told("tried");
        let refusal =
            tab.fails("navigate", json!({"url": site.at(&format!("/bounce?to={}", other.url()))}), "POLICY_DENIED");
        assert!([host.as_str(), "allow_domains"].iter().all(|word| text(&refusal["errorMessage"]).contains(word)));
        has(node.home.cli(&["blocked"]).1, &host);
        assert_eq!((other.hits.len(), packets.len()), (0, 0), "{:?}", other.hits.all());
    }
}

#[test]
fn lookalike_hosts_other_schemes_and_the_nodes_own_ports_cannot_be_loaded() {
    let site = Site::with("page");
    let names = ["a.test", "www.a.test", "a.test.b.test", "xa.test", "b.test", "bad.a.test"]
        .map(|name| format!("'{name}' = '127.0.0.1'"))
        .join(", ");
    let node = Node::new(&format!(
        "policy = {{allow_domains = ['a.test', '127.0.0.1'], deny_domains = ['bad.a.test']}}\nnetwork.hosts = {{{names}}}"
    ));
    let tab = node.open(format!("http://A.TEST.:{}/", site.port));
    let lookalikes = ["a.test.b.test", "xa.test", "a.test@b.test", "bad.a.test"]
        .map(|host| format!("http://{host}:{}/refused", site.port));
    let schemes = [
        "file:///etc/hostname",
        "data:text/html,x",
        "javascript:1",
        "chrome://version",
        "view-source:http://a.test/",
        "blob:http://a.test/1",
    ]
    .map(String::from);
    for url in
        lookalikes.into_iter().chain(schemes).chain([node.url.clone(), format!("http://127.0.0.1:{}/", node.port)])
    {
        tab.fails("navigate", json!({"url": url}), "POLICY_DENIED");
        tab.fails("tabs", json!({"action": "new", "url": url}), "POLICY_DENIED");
    }
    assert_eq!(site.to("/refused").len(), 0);
}

#[test]
fn a_page_cannot_reach_the_nodes_own_port() {
    let (site, node) = stage("page");
    let tab = node.open(site.url());
    let script = include_str!("../pages/network/calls_the_node.html").replace("{{node}}", &node.url);
    has(&tab.go(site.page("/own", &script))["blocked"], &node.url[7..]);
    assert_eq!(site.told(), ["refused"]);
}

#[test]
fn a_node_that_allows_no_host_says_how_to_allow_one() {
    let site = Site::with("page");
    has(
        &Node::new("policy.allow_domains = []").fails(json!({"op": "open", "url": site.url()}), "POLICY_DENIED")["errorMessage"],
        "--allow",
    );
}

const LINKS: &str = include_str!("../pages/network/links.html");

#[test]
fn a_session_can_narrow_but_not_widen() {
    let site = Site::with(LINKS);
    let other = Site::new();
    let node = Node::new("policy.allow_domains = ['127.0.0.1']");
    let narrowed = node.open_with(json!({"url": site.url(), "allowDomains": [format!("127.0.0.1:{}", site.port), "localhost"], "blockImages": true}));
    for url in [other.url(), other.elsewhere("/")] {
        narrowed.fails("navigate", json!({"url": url}), "POLICY_DENIED");
    }
    assert_eq!(other.hits.len() + site.to("/picture").len(), 0);
}

#[test]
fn a_single_page_session_loads_no_other_page() {
    let site = Site::with(LINKS);
    let node = Node::new("policy.allow_domains = ['127.0.0.1']");
    let single = node.open_with(json!({"url": site.url(), "singlePage": true}));
    has(&single.click("Two")["warnings"], "singlePage");
    single.click("Blank");
    has(&single.click("Part")["page"]["url"], "#part");
    single.fails("navigate", json!({"url": site.at("/two")}), "POLICY_DENIED");
    single.fails("tabs", json!({"action": "new"}), "POLICY_DENIED");
    assert!(site.to("/two").is_empty());
}

#[test]
fn a_company_proxy_and_a_private_authority_work_together() {
    let site = Site::with("<title>Inside</title>");
    let certificates = Certificates::new();
    let upstream = TcpListener::bind("127.0.0.1:0").unwrap();
    let heads = Arc::<Log<String>>::default();
    let port = site.port;
    let address = upstream.local_addr().unwrap();
    let log = heads.clone();
    std::thread::spawn(move || {
        for mut client in upstream.incoming().map(Result::unwrap) {
            log.push(
                BufReader::new(&client)
                    .lines()
                    .map(Result::unwrap)
                    .take_while(|line| !line.is_empty())
                    .collect::<Vec<_>>()
                    .join("|"),
            );
            client.write_all(b"HTTP/1.1 200 OK\r\n\r\n").unwrap();
            let server = TcpStream::connect(("127.0.0.1", port)).unwrap();
            for (mut from, mut to) in [(client.try_clone().unwrap(), server.try_clone().unwrap()), (server, client)] {
                std::thread::spawn(move || std::io::copy(&mut from, &mut to));
            }
        }
    });
    let home = Home::new(&format!(
        "policy.allow_domains = ['a.test', 'localhost']\nbrowser.ca_files = ['ca.pem']\n[network]\nproxy = 'http://u:p@{address}'\nhosts = {{'a.test' = '127.0.0.1'}}"
    ));
    fs::write(home.path("ca.pem"), &certificates.authority).unwrap();
    let node = home.start();
    let tab = node.open("http://a.test/");
    assert_eq!(tab.opened["page"]["title"], "Inside");
    assert_eq!(heads.all()[0], "CONNECT a.test:80 HTTP/1.1|Host: a.test:80|Proxy-Authorization: Basic dTpw");
    assert_eq!(tab.go(certificates.before(&site))["page"]["title"], "Inside");
}

#[test]
fn sighup_applies_a_good_policy_at_once_and_ignores_a_bad_one() {
    let other = Site::new();
    let page = include_str!("../pages/network/holds_a_request.html");
    let site = Site::with(&page.replace("{{never}}", &other.at("/never")));
    let only_site = format!("policy.allow_domains = ['127.0.0.1:{}']", site.port);
    let node = Node::new(&only_site);
    let tab = node.open(site.url());
    let reload = |settings: &str, said: &str| has(node.reload(settings), said);
    reload("", "reloaded policy");
    node.send(tab.message("click", json!({"text": "Hold"})));
    other.hits.wait(|hit| hit.path == "/never");
    reload(&only_site, "reloaded policy");
    site.wait_told("cut");
    reload("policy.allow_domain = ['*']", "old ones stay");
    tab.fails("navigate", json!({"url": other.url()}), "POLICY_DENIED");
    tab.go(site.url());
}

#[test]
fn a_secret_goes_only_to_its_domain_and_never_comes_back() {
    let secret = "p@ss wörd&\"密";
    let site = Site::with(include_str!("../pages/network/secret_form.html"));
    site.on("/echo", |hit| {
        let word = hit.param("q").unwrap().replace('&', "&amp;");
        html(&include_str!("../pages/network/echo.html").replace("{{word}}", &word))
    });
    let home = Home::new(
        "secrets.word = {file = 'secret', domains = ['127.0.0.1']}\npolicy = {allow_evaluate = true, mask = ['1[3-9][0-9]{9}']}\nlog.level = 'trace'",
    );
    fs::write(home.path("secret"), format!("\u{feff}{secret}\r\n")).unwrap();
    let node = home.start();
    let tab = node.open(site.page("/framed", &format!("<iframe src={}></iframe>", site.elsewhere("/"))));
    tab.fails("fill", json!({"label": "Word", "secret": "word"}), "POLICY_DENIED");
    tab.go(site.url());
    tab.fails("fill", json!({"label": "Word", "secret": "other"}), "NOT_FOUND");
    assert_eq!(tab.ok("fill", json!({"label": "Word", "secret": "word"}))["page"]["title"], "[secret]");
    has(tab.snapshot(), "Call [masked]");
    tab.ok("evaluate", json!({"script": "({[document.title]: encodeURIComponent(document.title)})"}));
    tab.click("Send");
    assert_eq!(site.to("/echo")[0].param("q").unwrap(), secret);
    assert_eq!(tab.ok("extract.table", json!({"format": "csv"}))["rows"], json!([["[secret]", "1"]]));
    tab.ok("snapshot", json!({"maxChars": 20}));
    tab.ok("human.request", json!({}));
    node.ok(json!({"op": "sessions"}));
    for part in ["p@ss", "p%40ss", "wörd", "w%C3%B6rd", "13800138000"] {
        lacks(node.everything(), part);
    }
}
