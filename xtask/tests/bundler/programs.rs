//! Programs that are easy to bundle incorrectly, and the files that a bundle must not replace.

use super::common::{capture_output, create_directory, Files, WORKSPACE};
use super::compile::{bundle_files, check_with_options, create_bundler, BUNDLER};
use super::Test;
use anyhow::Result;
use judge::command::CommandLine;
use std::fs;
use std::path::Path;
use xtask::bundle::destination;

pub const TESTS: &[(&str, Test)] = &[
    ("only_test_code_is_removed", only_test_code_is_removed),
    ("module_files_are_resolved_like_rustc", module_files_are_resolved_like_rustc),
    ("crate_paths_are_rewritten_in_every_position", crate_paths_are_rewritten_in_every_position),
    ("template_bundles_without_warnings", template_bundles_without_warnings),
    ("unreachable_library_code_is_removed", unreachable_library_code_is_removed),
    ("local_names_shadow_crates", local_names_shadow_crates),
    (
        "local_macros_and_lints_do_not_affect_libraries",
        local_macros_and_lints_do_not_affect_libraries,
    ),
    ("bundle_is_rejected_as_a_source", bundle_is_rejected_as_a_source),
    (
        "whole_itertools_compiles_if_reachability_fails",
        whole_itertools_compiles_if_reachability_fails,
    ),
    ("compile_time_dependencies_are_rejected", compile_time_dependencies_are_rejected),
    ("itertools_is_bundled_for_edition_2024", itertools_is_bundled_for_edition_2024),
    ("only_an_unmodified_bundle_is_replaced", only_an_unmodified_bundle_is_replaced),
];

fn run_bundle(files: Files, input: &str) -> Result<String> {
    let bundle = bundle_files(files)?;
    Ok(capture_output(&CommandLine::from_path(&bundle.rustc.executable_path()), input).1)
}

fn only_test_code_is_removed() -> Result<()> {
    let kept = "// 주석: mod gone; #[cfg(test)]\nfn main() {\n    println!(\"\nmod x;\n#[cfg(test)]\nitertools::y\");\n}\n";
    let tests = "#[cfg(all(unix, test))]\nmod tests;\n/// Secret.\n#[test]\nfn secret() {}\n";
    let windows_source = format!("\u{feff}{kept}{tests}").replace('\n', "\r\n");
    let text = bundle_files(&[("main.rs", &windows_source)])?.text;
    assert_eq!(text.split_once("\n\n").unwrap().1, kept);
    Ok(())
}

fn module_files_are_resolved_like_rustc() -> Result<()> {
    let main = r#"mod a; #[path = "far/away.rs"] mod b; mod r#in { pub mod c; #[path = "e.rs"] pub mod d; }
        fn main() { print!("{}", [a::x::N, a::y::N, a::z::w::N, b::x::N, r#in::c::N, r#in::d::N].concat()); }"#;
    let files = [
        ("main.rs", main),
        (
            "a.rs",
            r#"pub mod x; #[path = "p.rs"] pub mod y; pub mod z { #[path = "q.rs"] pub mod w; }"#,
        ),
        ("a/x.rs", r#"pub const N: &str = "1"; // no line end"#),
        ("p.rs", r#"pub const N: &str = "2";"#),
        ("a/z/q.rs", r#"pub const N: &str = "3";"#),
        ("far/away.rs", "pub mod x;"),
        ("far/x/mod.rs", r#"pub const N: &str = "4";"#),
        ("in/c.rs", r#"pub const N: &str = "5";"#),
        ("in/e.rs", r#"pub const N: &str = "6";"#),
    ];
    assert_eq!(run_bundle(&files, "")?, "123456");
    Ok(())
}

fn crate_paths_are_rewritten_in_every_position() -> Result<()> {
    let main = r#"#![deny(warnings)]
        #[macro_use] extern crate itertools;
        #[macro_use] extern crate proconio;
        #[allow(unused_imports)] use itertools::{zip_eq, izip};
        macro_rules! spaced { ($items:expr) => {{ use itertools::{Itertools}; $items.join(" ") }} }
        mod part {
            use itertools as tools;
            use {bitsolve::bits::*, proconio::marker::*};
            pub fn run() {
                input! { n: Usize1 }
                println!("{} {}", spaced!(n.members()), tools::max(iproduct!(0..2, 0..n)).unwrap().1);
            }
        }
        #[allow(dead_code)] fn unused() -> usize { itertools::Itertools::unique(0..3).count() }
        #[fastout] fn main() { part::run(); println!("{}", ::itertools::join(0..2, "-")); }"#;
    assert_eq!(run_bundle(&[("main.rs", main)], "6")?, "0 2 4\n0-1\n");
    Ok(())
}

fn template_bundles_without_warnings() -> Result<()> {
    let bundle = BUNDLER.bundle("template", Path::new("../template.rs"))?;
    check_with_options(&bundle, "--edition=2021 -Dunused-imports -Dunused-macros")
}

fn unreachable_library_code_is_removed() -> Result<()> {
    let main = "use bitsolve::bits::{submasks, Mask};\nuse itertools::Itertools;\nuse proconio::input;\n\
        fn main() {\n    input! { n: usize, costs: [u64; n] }\n    let all = usize::below(n).without(0).with(1);\n    \
        let cost = |set: usize| set.members().map(|i| costs.get(i).unwrap()).sum::<u64>();\n    \
        let best = submasks(all).filter(|set| set.has(1)).map(cost).max();\n    \
        println!(\"{:?} {}\", best, costs.chunks(2).count() + usize::from(costs.contains(&1)));\n}\n";
    let text = bundle_files(&[("main.rs", main)])?.text;
    assert!(
        text.contains(&main[main.find("fn main").unwrap()..])
            && !text.contains("mod input")
            && !text.contains("fn chunks"),
        "{text}"
    );
    Ok(())
}

fn local_names_shadow_crates() -> Result<()> {
    let main = r#"mod mine {
            pub mod itertools { pub fn max(_: std::ops::Range<u8>) -> &'static str { "own" } }
            pub mod child { use super::*; pub fn run() -> &'static str { itertools::max(0..3) } }
        }
        mod listed { use crate::mine::{child, itertools::max}; pub fn run() -> String { max(0..3).to_string() + child::run() } }
        fn local() -> &'static str { use mine::itertools; itertools::max(0..3) }
        fn main() { print!("{} {} {:?}", listed::run(), local(), itertools::max(0..3)); }"#;
    assert_eq!(run_bundle(&[("main.rs", main)], "")?, "ownown own Some(2)");
    Ok(())
}

fn local_macros_and_lints_do_not_affect_libraries() -> Result<()> {
    let main = r#"//! A comment.
        #![forbid(unsafe_code, warnings)]
        #[macro_use] mod macros { macro_rules! assert { ($($any:tt)*) => { print!("own ") } } }
        #[macro_export] macro_rules! input { () => { 7 } }
        fn main() {
            assert!();
            bitsolve::memo::Memo::default().insert(1, 2);
            proconio::input! { n: u8 }
            print!("{} {n}", input!());
        }"#;
    assert_eq!(run_bundle(&[("main.rs", main)], "5")?, "own 7 5");
    Ok(())
}

fn bundle_is_rejected_as_a_source() -> Result<()> {
    let main = "fn main() { proconio::input! { n: u8 } print!(\"{n}\"); }";
    let once = bundle_files(&[("main.rs", main)])?.text;
    let error = bundle_files(&[("main.rs", &once)]).err().unwrap().to_string();
    assert!(error.contains("already a bundle"), "{error}");
    let with_comment = format!("// crate::bundled_crates::other\n{main}");
    assert_eq!(run_bundle(&[("main.rs", &with_comment)], "5")?, "5");
    Ok(())
}

/// Reachability cannot follow a path that a macro assembles.
fn whole_itertools_compiles_if_reachability_fails() -> Result<()> {
    let main = "use itertools as tools;
        macro_rules! call { ($module:ident $function:ident) => { $module::$function(0..3, 5..9) } }
        fn main() { print!(\"{:?}\", call!(tools interleave).last()); }";
    let bundle = bundle_files(&[("main.rs", main)])?;
    assert!(bundle.text.contains("mod ziptuple"), "expected the libraries to be included whole");
    assert_eq!(
        capture_output(&CommandLine::from_path(&bundle.rustc.executable_path()), "").1,
        "Some(8)"
    );
    check_with_options(&bundle, "--edition=2024")
}

fn compile_time_dependencies_are_rejected() -> Result<()> {
    let manifest =
        format!("include_str!({:?})", concat!(env!("CARGO_MANIFEST_DIR"), "/Cargo.toml"));
    for (value, cause) in [
        ("env!(\"CARGO_PKG_NAME\")", "CARGO_PKG_NAME"),
        ("option_env!(\"CARGO_PKG_NAME\")", "reads CARGO_PKG_NAME"),
        ("env!(\"PATH\")", "reads PATH"),
        ("include_str!(\"data.txt\")", "data.txt"),
        (&manifest, "Cargo.toml at compile time"),
        ("anyhow::Ok(1)", "no crates but"),
    ] {
        let source = format!("fn main() {{ println!(\"{{:?}}\", {value}); }}");
        let error = bundle_files(&[("main.rs", &source), ("data.txt", "1")]).err().unwrap();
        assert!(error.to_string().contains(cause), "{error}");
    }
    Ok(())
}

fn itertools_is_bundled_for_edition_2024() -> Result<()> {
    let main = "use itertools::Itertools;
        fn main() { print!(\"{:?}\", (0..3).permutations(2).last()); }";
    let directory = create_directory(&[("main.rs", main)]);
    let bundler = create_bundler(&WORKSPACE, "rustc --edition 2024")?;
    let bundle = bundler.bundle("permutations", &directory.path().join("main.rs"))?;
    let executable = CommandLine::from_path(&bundle.rustc.executable_path());
    assert_eq!(capture_output(&executable, "").1, "Some([2, 1])");
    Ok(())
}

fn only_an_unmodified_bundle_is_replaced() -> Result<()> {
    let directory = create_directory(&[("Cargo.toml", "")]);
    let bundle = bundle_files(&[("main.rs", "fn main() {}")])?.text;
    for name in ["src/bin/a.rs", "out/../src/bin/a.rs", "examples/a.rs", "benches/b/main.rs"] {
        assert!(
            destination::write_bundle(&directory.path().join(name), &bundle).is_err(),
            "{name}"
        );
    }
    assert_eq!(fs::read_dir(&directory)?.count(), 1);

    let file = directory.path().join("out/a.rs");
    destination::write_bundle(&file, &bundle)?;
    for unmodified in [bundle.clone(), format!("\u{feff}{}", bundle.replace('\n', "\r\n"))] {
        fs::write(&file, unmodified)?;
        destination::write_bundle(&file, "newer")?;
        assert_eq!(fs::read_to_string(&file)?, "newer");
    }
    for (edited, reason) in [
        (bundle.replace("{}", "{ }"), "edited since"),
        (bundle.replace("rustc", "gcc"), "edited since"),
        (format!("// Mine.\n{bundle}"), "edited since"),
        (format!("{bundle}// Mine."), "edited since"),
        (bundle.lines().next().unwrap().to_string(), "not a bundle"),
        ("// Mine.".to_string(), "not a bundle"),
    ] {
        fs::write(&file, &edited)?;
        let error = destination::write_bundle(&file, &bundle).unwrap_err().to_string();
        assert!(error.contains(reason), "{error}");
        assert_eq!(fs::read_to_string(&file)?, edited);
    }
    Ok(())
}
