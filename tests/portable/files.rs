use crate::harness::{Place, site};
use serde_json::json;
use std::fs;

/// Longer than the 260 characters that Windows takes without a prefix.
fn deep_folder() -> String {
    ["a-folder-with-a-long-name"; 12].join("/")
}

#[test]
fn a_run_saves_and_delivers_files_of_any_name_into_a_deep_folder() {
    let (site, deep) = (site(), deep_folder());
    let place = Place::new("");
    let given = place.path("given").join(&deep);
    place.set(&format!("policy.allow_domains = ['{site}']\ndeliver.tax.folder = '{}'", given.display()));
    let long = "x".repeat(190);
    let mut steps = vec![json!({"op": "open", "url": format!("http://{site}/")})];
    steps.extend(
        ["aux", "10:30 发票?", &long].map(|name| json!({"op": "download", "text": "Report", "fileName": name})),
    );
    fs::write(place.path("flow.json"), json!({"deliver": "tax", "steps": steps}).to_string()).unwrap();

    // The second run meets the files of the first.
    for _ in 0..2 {
        place.run(&["run", "flow.json", "--out", &format!("saved/{deep}")]).succeeds_with("_aux.csv");
    }
    for folder in ["saved", "given"].map(|top| place.path(top).join(&deep)) {
        assert_eq!(folder.read_dir().unwrap().count(), 3);
        for stem in ["_aux", "10_30 发票_", &long] {
            assert_eq!(fs::read_to_string(folder.join(format!("{stem}.csv"))).unwrap(), "report.csv");
        }
    }
}

#[test]
fn a_file_with_a_long_name_that_was_put_in_pieces_reaches_the_page() {
    let site = site();
    let place = Place::new(&format!("policy.allow_domains = ['{site}']"));
    let _node = place.serve();
    let begun = place.call(&["artifact.put", &format!("name={}.txt", "r".repeat(190)), "base64=b25lIA=="]);
    let id = begun["artifact"]["artifactId"].as_str().unwrap();
    place.call(&["artifact.put", &format!("artifactId={id}"), "base64=dHdv"]);
    let session = place.open(&site);
    place.call(&["upload", &session, "label=Receipt", &format!("artifactIds={}", json!([id]))]);
    place.call(&["wait", &session, "text=Holds: one two"]);
}
