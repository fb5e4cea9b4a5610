//! Logins, however a site asks for them and keeps them.

use crate::harness::*;
use crate::people::person::View;
use axum::http::StatusCode;
use axum::response::IntoResponse;
use rustix::process::Signal;
use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::os::unix::fs::PermissionsExt;
use std::process::Command;

/// It takes `clerk` with the password `pass:word-9`.
fn site_with_basic() -> Site {
    let site = Site::new();
    site.on("/", |hit| match hit.header("authorization") {
        "Basic Y2xlcms6cGFzczp3b3JkLTk=" => html("<title>Inside</title>Welcome"),
        _ => (StatusCode::UNAUTHORIZED, [("www-authenticate", "Basic realm=\"Tax\"")]).into_response(),
    });
    site
}

fn node_with_login(password: &str, domain: &str, settings: &str) -> Node {
    let secret = format!("secrets.portal = {{user = 'clerk', env = 'PORTAL', domains = ['{domain}']}}");
    let mut home = Home::new(&format!("{secret}\n{settings}"));
    home.env.push(("PORTAL", password.into()));
    home.start()
}

#[test]
fn a_login_in_indexed_db_is_kept() {
    let (site, node) = stage(include_str!("../pages/logins/indexed_db.html"));
    let with_profile = json!({"url": site.url(), "profile": "tax"});
    let tab = node.open_with(with_profile.clone());
    site.wait_told("nobody");
    tab.click("Log in");
    site.wait_told("in");
    tab.ok("close", json!({}));
    node.open_with(with_profile);
    site.wait_told("5,255,true");
}

#[test]
fn a_secret_answers_the_basic_prompt_of_its_own_site_only() {
    let site = site_with_basic();
    let node = node_with_login("pass:word-9", "127.0.0.1", "");
    let tab = node.open(site.url());
    assert_eq!(tab.opened["page"]["title"], "Inside");
    assert_eq!(tab.go(site.elsewhere("/"))["dialog"]["type"], "login");
}

#[test]
fn a_wrong_secret_is_tried_once() {
    let site = site_with_basic();
    let node = node_with_login("outdated", "127.0.0.1", "");
    let tab = node.open(site.url());
    has(&tab.opened["dialog"]["message"], "has refused the login");
    assert_eq!(tab.go(site.url())["status"], 401);
    assert_eq!(site.to("/").iter().filter(|hit| !hit.header("authorization").is_empty()).count(), 1);
}

#[test]
fn a_caller_answers_a_basic_prompt_and_its_password_is_not_kept() {
    let (site, node) = (site_with_basic(), Node::new(""));
    let tab = node.open(site.url());
    tab.fails("dialog", json!({"accept": true, "value": "clerk"}), "INVALID_PARAMS");
    assert_eq!(tab.ok("dialog", json!({"accept": true, "value": "clerk:pass:word-9"}))["page"]["title"], "Inside");
    lacks(tab.ok("session.export", json!({})), "word-9");
    lacks(node.everything(), "word-9");
}

#[test]
fn a_person_answers_a_basic_prompt_and_the_gate_confirms_itself() {
    let (site, node) = (site_with_basic(), Node::new(""));
    let tab = node.open(site.url());
    tab.fails("human.request", json!({"auto": true}), "INVALID_PARAMS");
    let gate = node.notified(&tab.ok("human.request", json!({"until": {"text": "Welcome"}, "auto": true})), "PENDING");
    View::open(&gate).send(json!({"type": "dialog", "accept": true, "value": "clerk:pass:word-9"}));
    assert_eq!(node.notified(&gate, "CONFIRMED")["decidedBy"], "the node");
    assert_eq!(tab.snapshot(), "Welcome");
}

#[test]
fn a_secret_answers_the_company_proxy() {
    let proxy = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let address = proxy.local_addr().unwrap();
    let heads = std::sync::Arc::<Log<String>>::default();
    let log = heads.clone();
    std::thread::spawn(move || {
        for mut client in proxy.incoming().map(Result::unwrap) {
            log.push(BufReader::new(&client).lines().map(Result::unwrap).take_while(|line| !line.is_empty()).collect());
            client.write_all(b"HTTP/1.1 407 Proxy Authentication Required\r\n\r\n").unwrap();
        }
    });
    let settings = format!(
        "policy.allow_domains = ['a.test', '127.0.0.1']\n[network]\nproxy = 'http://{address}'\nhosts = {{'a.test' = '127.0.0.1'}}"
    );
    let node = node_with_login("pass:word-9", &address.to_string(), &settings);
    has(node.fails(json!({"op": "open", "url": "http://a.test/"}), "NAVIGATION_FAILED"), "wants a login");
    has(&heads.all()[0], "Proxy-Authorization: Basic Y2xlcms6cGFzczp3b3JkLTk=");
}

/// A home whose user has a client certificate.
fn home_with_client_certificate(settings: &str, client: &Certificates) -> Home {
    let mut home = Home::new(settings);
    let store = home.path("user/.pki/nssdb");
    fs::create_dir_all(&store).unwrap();
    fs::write(home.path("client.pem"), format!("{}{}", client.key, client.chain)).unwrap();
    let import = "openssl pkcs12 -export -in client.pem -out client.p12 -passout pass: \
        && certutil -N -d sql:user/.pki/nssdb --empty-password && pk12util -i client.p12 -d sql:user/.pki/nssdb -W ''";
    assert!(Command::new("sh").args(["-c", import]).current_dir(home.path("")).output().unwrap().status.success());
    home.env.push(("HOME", home.path("user").display().to_string()));
    home
}

#[test]
fn each_certificate_of_a_bundle_is_trusted_even_a_servers_own() {
    let site = Site::with("<title>Inside</title>");
    let all = [Certificates::new(), Certificates::new(), Certificates::self_signed()];
    let home = Home::new("browser.ca_files = ['bundle.pem']");
    fs::write(home.path("bundle.pem"), all.each_ref().map(|one| one.authority.as_str()).join("# next\n")).unwrap();
    let node = home.start();
    let tab = node.open(site.url());
    for certificates in &all {
        assert_eq!(tab.go(certificates.before(&site))["page"]["title"], "Inside");
    }
    has(tab.fails("navigate", json!({"url": Certificates::new().before(&site)}), "NAVIGATION_FAILED"), "not trusted");
}

#[test]
fn a_window_that_offers_the_users_certificate_can_be_handed_to_a_person() {
    let site = Site::with("<title>Inside</title>");
    let certificates = Certificates::new();
    let mut home = home_with_client_certificate("browser.ca_files = ['ca.pem']", &certificates);
    fs::write(home.path("ca.pem"), &certificates.authority).unwrap();
    let display = home.add_display();
    let node = home.start();
    // With no certificate to offer, the browser would show no picker, and the server would refuse it.
    let tab = node.open_with(json!({"url": certificates.asking_for_one_before(&site), "headed": true}));
    has(&tab.opened["warnings"], "may be asking for a certificate");
    assert_eq!(tab.ok("human.request", json!({"until": {"text": "Inside"}}))["state"], "PENDING");
    display.signal(Signal::TERM);
}

#[test]
fn a_window_shows_neither_a_basic_prompt_nor_one_for_the_location() {
    let site = site_with_basic();
    site.page("/where", "<script>navigator.geolocation.getCurrentPosition(hit, (error) => hit(error.code))</script>");
    let mut home = Home::new("");
    let display = home.add_display();
    let node = home.start();
    let tab = node.open_with(json!({"url": site.url(), "headed": true}));
    assert_eq!(tab.opened["dialog"]["type"], "login");
    assert_eq!(tab.go(site.at("/where"))["dialog"], Value::Null);
    site.wait_told("1");
    display.signal(Signal::TERM);
}

#[test]
fn a_policy_that_forbids_developer_tools_is_named() {
    let home = Home::new("browser.program = './managed'");
    let says = "#!/bin/sh\necho 'DevTools remote debugging is disallowed by the system admin.' >&2\nexec sleep 600\n";
    fs::write(home.path("managed"), says).unwrap();
    fs::set_permissions(home.path("managed"), fs::Permissions::from_mode(0o755)).unwrap();
    has(home.start().fails(json!({"op": "open"}), "BROWSER_UNAVAILABLE"), "DeveloperToolsAvailability");
}
