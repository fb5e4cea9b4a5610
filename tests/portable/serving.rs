use crate::harness::{Place, Serving, site, until};
use sysinfo::{Pid, ProcessRefreshKind, ProcessStatus, ProcessesToUpdate, System};

/// Each living process, with its parent.
fn processes() -> Vec<(Pid, Option<Pid>)> {
    let mut system = System::new().unwrap();
    system.refresh_processes_specifics(ProcessesToUpdate::All, true, ProcessRefreshKind::nothing().without_tasks());
    let living = system.processes().values().filter(|process| process.status() != ProcessStatus::Zombie);
    living.map(|process| (process.pid(), process.parent())).collect()
}

fn started_by(node: &Serving) -> Vec<Pid> {
    let mut family = vec![Pid::from_u32(node.0.id())];
    let all = processes();
    let is_next = |family: &[Pid], pid, parent: Option<Pid>| {
        !family.contains(&pid) && parent.is_some_and(|parent| family.contains(&parent))
    };
    while let Some((child, _)) = all.iter().find(|(pid, parent)| is_next(&family, *pid, *parent)) {
        family.push(*child);
    }
    let browsers = family.split_off(1);
    assert!(browsers.len() > 1, "a browser has children of its own: {browsers:?}");
    browsers
}

fn until_ended(browsers: &[Pid]) {
    until("the browser ended", || processes().iter().all(|(pid, _)| !browsers.contains(pid)));
}

#[test]
fn the_main_job_runs_from_the_login_to_a_checked_file() {
    let place = Place::new("");
    place.run(&["demo", "--unattended", "--out", "发票"]).succeeds_with("rows equal the portal's data");
}

#[test]
fn doctor_starts_the_browser_and_leaves_no_data_folder() {
    let place = Place::new("");
    let found = place.run(&["doctor"]).printed;
    assert!(found.contains("ok    browser"), "{found}");
    assert!(!place.path("data").exists());
}

#[test]
fn reload_puts_good_settings_in_force_and_says_why_it_keeps_the_old() {
    let (place, site) = (Place::new(""), site());
    place.run(&["reload"]).fails_with("no node is running");
    let _node = place.serve();
    place.run(&["call", "open", &format!("url=http://{site}/")]).fails_with("POLICY_DENIED");
    place.set(&format!("policy.allow_domains = ['{site}']"));
    place.run(&["reload"]).succeeds_with("reloaded policy");
    place.set("policy.allow_domain = []");
    place.run(&["reload"]).fails_with("allow_domains");
    place.set("");
    place.open(&site);
}

#[test]
fn stop_ends_the_browser_and_frees_the_data_folder() {
    let site = site();
    let place = Place::new(&format!("policy.allow_domains = ['{site}']"));
    let mut node = place.serve();
    place.run(&["serve"]).fails_with("another node is using it");
    place.open(&site);
    let (browsers, id) = (started_by(&node), place.call(&["health"])["nodeId"].take());
    place.run(&["stop", "--node", "another"]).fails_with("and not another");
    place.run(&["stop", "--broker", "mqtt://127.0.0.1:1"]).fails_with("own machine");
    place.set("policy.allow_domain = []");
    place.run(&["stop"]).fails_with("pass --data-dir");
    place.run(&["stop", "--data-dir", place.path("data").to_str().unwrap()]).succeeds_with("has stopped");
    assert_eq!(place.path("data/scratch").read_dir().unwrap().count(), 0);
    place.set("");
    let _again = place.serve();
    assert!(node.0.wait().unwrap().success());
    until_ended(&browsers);
    assert_eq!(place.call(&["health"])["nodeId"], id);
}

#[test]
fn no_browser_outlives_a_killed_node_and_its_gate_opens_again() {
    let site = site();
    let place = Place::new(&format!("policy.allow_domains = ['{site}']"));
    let node = place.serve();
    place.call(&["human.request", &place.open(&site), "message=Log in"]);
    let browsers = started_by(&node);
    drop(node);
    until_ended(&browsers);

    let _again = place.serve();
    assert_eq!(place.call(&["health"])["pendingGates"].as_array().unwrap().len(), 1);
}

#[test]
fn a_page_sees_the_time_zone_of_the_settings() {
    let site = site();
    let place = Place::new(&format!("policy.allow_domains = ['{site}']\nbrowser.time_zone = 'asia/tokyo'"));
    let _node = place.serve();
    place.run(&["call", "snapshot", &place.open(&site)]).succeeds_with("Zone: Asia/Tokyo");
}
