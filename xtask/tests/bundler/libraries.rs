//! Workspaces with their own library and dependencies. Each bundle must print what the cargo build
//! prints.

use super::common::{capture_output, create_workspace, Files, CONSOLE};
use super::compile::{check_each_build, create_bundler};
use super::Test;
use anyhow::Result;
use judge::command::CommandLine;
use tempfile::TempDir;
use xtask::bundle::bundler::Bundle;
use xtask::workspace::{Profile, Workspace};

pub const TESTS: &[(&str, Test)] = &[
    ("drop_impls_are_kept", drop_impls_are_kept),
    ("shadowing_items_are_kept", shadowing_items_are_kept),
    ("items_defined_or_used_by_macros_are_kept", items_defined_or_used_by_macros_are_kept),
    (
        "library_is_included_whole_if_reachability_fails",
        library_is_included_whole_if_reachability_fails,
    ),
    ("crate_visibility_is_preserved", crate_visibility_is_preserved),
    ("source_only_crates_are_bundled", source_only_crates_are_bundled),
    ("unsupported_crates_are_rejected_only_if_used", unsupported_crates_are_rejected_only_if_used),
    ("error_names_the_direct_dependency", error_names_the_direct_dependency),
    ("edition_is_that_of_the_package", edition_is_that_of_the_package),
];

/// No test reaches this module, so no bundle may contain it.
const UNREACHABLE_MODULE: &str = "
    pub mod unreached {
        pub struct Unused(pub u8);
        impl Drop for Unused { fn drop(&mut self) {} }
        macro_rules! made { ($name:ident) => { pub struct $name; impl Clone for $name { fn clone(&self) -> Self { $name } } } }
        made!(Made);
        impl Drop for Made { fn drop(&mut self) {} }
        thread_local!(pub static LOCAL: u8 = 0);
    }";

fn bundle_target(directory: &TempDir, name: &str) -> Result<Bundle> {
    let workspace = Workspace::locate(directory.path())?;
    create_bundler(&workspace, "rustc")?.bundle(name, &workspace.find_target(name)?.crate_root)
}

/// Asserts that the cargo build and the bundle of `name` both print `expected`, and returns the
/// bundle's text.
fn assert_same_output(directory: &TempDir, name: &str, expected: &str) -> Result<String> {
    let cargo_build =
        Workspace::locate(directory.path())?.build_target(name, Profile::Checked, &CONSOLE)?;
    assert_eq!(
        capture_output(&CommandLine::from_path(&cargo_build), "").1,
        expected,
        "the cargo build"
    );
    let bundle = bundle_target(directory, name)?;
    check_each_build(&bundle, "2021", |program| {
        assert_eq!(capture_output(program, "").1, expected)
    })?;
    assert!(!bundle.text.contains("unreached"), "{}", bundle.text);
    Ok(bundle.text)
}

fn check_with_library(library: &str, main: &str, expected: &str) -> Result<String> {
    let library = format!("#![allow(warnings)]\n{library}{UNREACHABLE_MODULE}");
    let main = format!("#![allow(warnings)]\n{main}");
    assert_same_output(
        &create_workspace("", &[("src/lib.rs", &library), ("src/bin/a.rs", &main)]),
        "a",
        expected,
    )
}

fn drop_impls_are_kept() -> Result<()> {
    let library = r#"
        macro_rules! noisy { ($kind:ty, $text:expr) => { impl Drop for $kind { fn drop(&mut self) { print!($text) } } } }
        pub mod logs {
            pub struct A; pub struct B; pub struct C; pub struct D; pub struct E; pub struct F; pub struct G;
            pub struct H<const N: usize>;
            noisy!(A, "a");
            type Alias = B;
            impl Drop for Alias { fn drop(&mut self) { print!("b") } }
        }
        mod by_macro { noisy!(crate::logs::C, "c"); }
        mod by_alias { type One = super::logs::D; type Two = One; noisy!(Two, "d"); }
        mod in_constant { const _: () = { noisy!(crate::logs::E, "e"); }; }
        mod in_function { fn never() { impl Drop for crate::logs::F { fn drop(&mut self) { print!("f") } } } }
        mod renamed { use crate::logs::G as Other; impl Drop for Other { fn drop(&mut self) { print!("g") } } }
        mod generic { impl<const N: usize> Drop for crate::logs::H<N> { fn drop(&mut self) { print!("h") } } }"#;
    let main = "use bitsolve::logs::*; fn main() { (A, B, C, D, E, F, G, H::<1>); }";
    check_with_library(library, main, "abcdefgh").map(drop)
}

/// If any of these items were removed, the program would still compile but behave differently.
fn shadowing_items_are_kept() -> Result<()> {
    let library = r#"
        pub mod traits { pub trait Len { fn len(self) -> usize; } impl Len for Vec<u8> { fn len(self) -> usize { 99 } } }
        pub mod prelude { pub use crate::traits::Len as _; }
        pub mod mine {
            pub const ZERO: u8 = 0;
            pub fn drop(_: u8) { print!("own ") }
            pub struct Stack(pub Vec<u8>);
            impl std::ops::Deref for Stack { type Target = Vec<u8>; fn deref(&self) -> &Vec<u8> { &self.0 } }
        }
        mod more { impl crate::mine::Stack { pub fn is_empty(&self) -> bool { false } } }
        mod allocator {
            use std::alloc::*;
            struct Marking;
            unsafe impl GlobalAlloc for Marking {
                unsafe fn alloc(&self, layout: Layout) -> *mut u8 { if layout.size() == 12345 { 0 as _ } else { System.alloc(layout) } }
                unsafe fn dealloc(&self, at: *mut u8, layout: Layout) { System.dealloc(at, layout) }
            }
            #[global_allocator] static ALLOCATOR: Marking = Marking;
        }"#;
    let main = r#"use bitsolve::{mine::*, prelude::*};
        fn main() {
            drop(1);
            let mut bytes = Vec::<u8>::new();
            let is_refused = std::hint::black_box(&mut bytes).try_reserve_exact(12345).is_err();
            std::hint::black_box(&bytes);
            let kind = match 1 { ZERO => "zero", _ => "other" };
            print!("{} {kind} {} {is_refused}", vec![1_u8].len(), Stack(vec![]).is_empty());
        }"#;
    check_with_library(library, main, "own 99 other false true").map(drop)
}

fn items_defined_or_used_by_macros_are_kept() -> Result<()> {
    let library = r#"
        #[macro_use] mod macros {
            macro_rules! operator { ($name:ident, $method:ident, $sign:tt) => {
                impl std::ops::$name for Mint { type Output = Self; fn $method(self, other: Self) -> Self { Mint((self.0 $sign other.0) % MODULUS) } }
            } }
            #[macro_export] macro_rules! chmax { ($best:expr, $value:expr) => { $best = $crate::larger($best, $value) } }
            #[macro_export(local_inner_macros)] macro_rules! twice { ($best:expr) => { chmax!($best, 2 * $best) } }
        }
        pub fn larger(a: u8, b: u8) -> u8 { a.max(b) }
        pub mod modint {
            const MODULUS: u64 = 7;
            const NAME: &str = "mod";
            const WIDTH: usize = 4;
            pub struct Mint(pub u64);
            operator!(Add, add, +);
            pub fn describe() -> String { let mut best = 1; twice!(best); format!("{NAME:WIDTH$}{best}") }
        }
        pub mod counter { use std::cell::Cell; thread_local!(pub static COUNT: Cell<u8> = Cell::new(3)); }
        pub mod short { #[macro_export] macro_rules! one { () => { 1 } } pub use one; }"#;
    let main = r#"use bitsolve::{chmax, modint::{describe, Mint}};
        fn main() {
            let mut best = bitsolve::short::one!();
            chmax!(best, bitsolve::counter::COUNT.with(|count| count.get()));
            print!("{} {} {best}", (Mint(5) + Mint(4)).0, describe());
        }"#;
    let text = check_with_library(library, main, "2 mod 2 3")?;
    assert!(text.contains("fn larger"));
    Ok(())
}

fn library_is_included_whole_if_reachability_fails() -> Result<()> {
    let library = "pub mod mine { pub fn seven() -> u8 { 7 } }";
    let main = r#"use bitsolve::mine;
        macro_rules! call { ($module:ident $function:ident) => { $module::$function() } }
        fn main() { print!("{}", call!(mine seven)); }"#;
    let directory = create_workspace("", &[("src/lib.rs", library), ("src/bin/a.rs", main)]);
    assert_same_output(&directory, "a", "7").map(drop)
}

fn crate_visibility_is_preserved() -> Result<()> {
    let library = r#"pub mod mine {
            pub(crate) fn drop(_: u8) { print!("hidden ") }
            pub struct Stack;
            impl Stack { pub(crate) fn name(&self) -> &str { "hidden" } }
            pub fn inside() { drop(0); print!("{} ", Stack.name()) }
        }"#;
    let main = r#"use bitsolve::mine::*;
        trait Named { fn name(&self) -> &str { "own" } }
        impl Named for Stack {}
        fn main() { inside(); drop(1_u8); print!("{}", Stack.name()); }"#;
    check_with_library(library, main, "hidden hidden own").map(drop)
}

const CRATES: Files = &[
    (
        "old/Cargo.toml",
        "[package]\nname = 'old-crate'\nversion = '1.0.0'\nedition = '2015'\nlicense = 'Zlib'\n\
         [dependencies]\nbase = { path = '../base', features = ['wide'] }",
    ),
    ("old/LICENSE", "The terms of old-crate."),
    ("old/build.rs", r#"fn main() { println!("cargo:rustc-check-cfg=cfg(probed)\ncargo:rustc-cfg=probed"); }"#),
    (
        "old/src/lib.rs",
        r#"#![no_std]
        #![forbid(unsafe_code)]
        //! Old.
        #[macro_use] extern crate base;
        extern crate alloc;
        mod part { use SCALE; use alloc::vec::Vec; pub fn all() -> Vec<u8> { [SCALE, ::SCALE, width!()].to_vec() } }
        pub use part::all;
        #[cfg(probed)] const SCALE: u8 = 2;
        #[cfg(not(probed))] const SCALE: u8 = 3;"#,
    ),
    ("base/Cargo.toml", "[package]\nname = 'base'\nversion = '1.0.0'\nedition = '2018'\n[features]\nwide = []\nother = []"),
    (
        "base/src/lib.rs",
        r#"#![cfg_attr(not(feature = "other"), no_std)]
        #[macro_export] macro_rules! width { () => { $crate::width() } }
        macro_rules! items { ($($item:item)*) => { $($item)* } }
        items! { #[cfg(feature = "wide")] mod wide; }
        include!("more.rs");"#,
    ),
    ("base/src/wide.rs", "pub const WIDTH: u8 = 8;"),
    (
        "base/src/more.rs",
        r#"pub fn width() -> u8 { if cfg!(feature = "wide") { ::core::cmp::max(wide::WIDTH, 1) } else { 0 } }"#,
    ),
    ("newer/Cargo.toml", "[package]\nname = 'base'\nversion = '2.0.0'\nedition = '2021'"),
    ("newer/src/lib.rs", "pub fn width() -> u8 { 16 }"),
    ("derive/Cargo.toml", "[package]\nname = 'my-derive'\nedition = '2021'\n[lib]\nproc-macro = true"),
    ("derive/src/lib.rs", "use proc_macro::*; #[proc_macro] pub fn same(code: TokenStream) -> TokenStream { code }"),
    ("made/Cargo.toml", "[package]\nname = 'made'\nedition = '2021'"),
    (
        "made/build.rs",
        r#"fn main() { std::fs::write(std::env::var("OUT_DIR").unwrap() + "/n.rs", "5").unwrap(); }"#,
    ),
    ("made/src/lib.rs", r#"pub const N: u8 = include!(concat!(env!("OUT_DIR"), "/n.rs"));"#),
];

fn create_workspace_with_crates(files: Files) -> TempDir {
    let dependencies = "old-crate.path = 'old'\nrenamed = { package = 'base', path = 'newer' }\n\
                        my-derive.path = 'derive'\nmade.path = 'made'";
    // Two versions of one crate cannot be members of one workspace.
    let directory = create_workspace(dependencies, &[CRATES, files].concat());
    let manifest = directory.path().join("Cargo.toml");
    let text = std::fs::read_to_string(&manifest).unwrap();
    std::fs::write(
        manifest,
        text.replace("[workspace]", "[workspace]\nexclude = ['base', 'newer']"),
    )
    .unwrap();
    directory
}

fn source_only_crates_are_bundled() -> Result<()> {
    let main = r#"fn main() { print!("{:?} {}", old_crate::all(), renamed::width()); }"#;
    let text = assert_same_output(
        &create_workspace_with_crates(&[("src/bin/a.rs", main)]),
        "a",
        "[2, 2, 8] 16",
    )?;
    assert!(text.contains("// License: Zlib") && text.contains("// The terms of old-crate."));
    Ok(())
}

fn unsupported_crates_are_rejected_only_if_used() -> Result<()> {
    let directory = create_workspace_with_crates(&[
        ("src/lib.rs", "pub fn one() -> u8 { 1 } pub mod unreached { pub fn n() -> u8 { my_derive::same!(made::N) } }"),
        ("src/bin/free.rs", r#"fn main() { print!("{}", bitsolve::one()); }"#),
        ("src/bin/direct.rs", "fn main() { my_derive::same!(()) }"),
        ("src/bin/generated.rs", "fn main() { let _ = made::N; }"),
        ("src/bin/indirect.rs", "fn main() { bitsolve::unreached::n(); }"),
    ]);
    let text = assert_same_output(&directory, "free", "1")?;
    assert!(!text.contains("made") && !text.contains("old_crate"), "{text}");
    for (name, reason) in [
        ("direct", "the crate my-derive cannot be bundled: it is a procedural macro"),
        ("generated", "the crate made cannot be bundled: its build script generates source"),
        ("indirect", "the crate made cannot be bundled: its build script generates source"),
    ] {
        assert_eq!(format!("{:#}", bundle_target(&directory, name).err().unwrap()), reason);
    }
    Ok(())
}

fn error_names_the_direct_dependency() -> Result<()> {
    let format_manifest = |name: &str, extra_sections: &str| {
        format!("[package]\nname = '{name}'\nedition = '2021'\n{extra_sections}")
    };
    let half_size_limit = format!("pub const TEXT: &str = \"{}\";", "x".repeat(450_000));
    let directory = create_workspace(
        "rand.path = 'rand'\nodd.path = 'odd'",
        &[
            ("rand/Cargo.toml", &format_manifest("rand", "[dependencies]\nhuge.path = '../huge'")),
            ("rand/src/lib.rs", "pub fn roll() -> usize { huge::a::TEXT.len() }"),
            ("huge/Cargo.toml", &format_manifest("huge", "")),
            ("huge/src/lib.rs", "macro_rules! all { ($($item:item)*) => { $($item)* } } all! { pub mod a; pub mod b; pub mod c; }"),
            ("huge/src/a.rs", &half_size_limit),
            ("huge/src/b.rs", &half_size_limit),
            ("huge/src/c.rs", ""),
            ("odd/Cargo.toml", &format_manifest("odd", "")),
            ("odd/src/lib.rs", "pub const TEXT: &str = include_str!(\"lib.rs\"); #[macro_export] macro_rules! byte { ($x:ident) => { let _: u8 = $x + missing; } }"),
            ("src/bin/random.rs", "fn main() { rand::roll(); }"),
            ("src/bin/reads.rs", "fn main() { print!(\"{}\", odd::TEXT); }"),
            ("src/bin/mistaken.rs", "fn main() { let x = 1; odd::byte!(x); }"),
        ],
    );
    let get_error = |name| format!("{:#}", bundle_target(&directory, name).err().unwrap());
    let random_error = get_error("random");
    assert!(
        random_error.starts_with("the crate rand cannot be bundled, because it requires huge: "),
        "{random_error}"
    );
    assert!(
        random_error.contains("exceeds 800 KB\n") && random_error.contains("fastrand"),
        "{random_error}"
    );
    let include_error = get_error("reads");
    assert!(
        include_error.starts_with("the crate odd cannot") && include_error.lines().count() == 1,
        "{include_error}"
    );
    assert!(get_error("mistaken").starts_with("it does not compile"));
    Ok(())
}

fn edition_is_that_of_the_package() -> Result<()> {
    // Let chains require edition 2024.
    let main = "fn main() { if let Some(n) = bitsolve::one() && n > 0 { print!(\"{n}\") } }";
    let directory = create_workspace(
        "",
        &[
            ("Cargo.toml", "[workspace]\n[package]\nname = 'bitsolve'\nedition = '2024'"),
            ("src/lib.rs", "pub fn one() -> Option<u8> { Some(1) }"),
            ("src/bin/a.rs", main),
        ],
    );
    let bundle = bundle_target(&directory, "a")?;
    assert!(bundle.text.contains("--edition 2024 a.rs"));
    assert_eq!(capture_output(&CommandLine::from_path(&bundle.rustc.executable_path()), "").1, "1");
    Ok(())
}

pub fn public_crates_are_bundled() -> Result<()> {
    let programs = [
        (
            "modint",
            "use ac_library::ModInt998244353 as Mint;",
            "(Mint::new(3).pow(100) / 7 + 1).val()",
            "225231106",
        ),
        (
            "dynamic",
            "use ac_library::ModInt;",
            "{ ModInt::set_modulus(7); (ModInt::new(5) * 4).to_string() }",
            "\"6\"",
        ),
        ("convolution", "use ac_library::*;", "convolution_i64(&[1; 100], &[2; 100])[99]", "200"),
        (
            "segtree",
            "use ac_library::{Max, Segtree};",
            "Segtree::<Max<i32>>::from(vec![3, 9, 4]).prod(1..)",
            "9",
        ),
        (
            "flow",
            "use ac_library::MfGraph;",
            "{ let mut g = MfGraph::new(2); g.add_edge(0, 1, 5); g.flow(0, 1) }",
            "5",
        ),
        (
            "cheapest",
            "use ac_library::MinCostFlowGraph;",
            "{ let mut g = MinCostFlowGraph::new(2); g.add_edge(0, 1, 5, 2); g.flow(0, 1, 3) }",
            "(3, 6)",
        ),
        ("slices", "use superslice::Ext;", "[1, 3, 3, 5].upper_bound(&3)", "3"),
        ("hash", "use rustc_hash::FxHashSet;", "FxHashSet::from_iter([1, 2, 1]).len()", "2"),
        (
            "integer",
            "use num_integer::{Integer, Roots};",
            "(12.lcm(&18), 99_u64.sqrt(), num_integer::binomial(5, 2))",
            "(36, 9, 10)",
        ),
        ("dice", "", "fastrand::u8(4..5)", "4"),
    ];
    let dependencies =
        "fastrand = '2'\nac-library-rs = '=0.2.0'\nsuperslice = '1'\nrustc-hash = '2'\nnum-integer = '0.1'";
    let directory = create_workspace(dependencies, &[]);
    for (name, imports, value, expected) in programs {
        let main = format!("{imports}\nfn main() {{ print!(\"{{:?}}\", {value}); }}");
        super::common::write_files(directory.path(), &[(&format!("src/bin/{name}.rs"), &main)]);
        let cargo_build =
            Workspace::locate(directory.path())?.build_target(name, Profile::Checked, &CONSOLE)?;
        // These crates may need a newer compiler than the crate's own solutions do.
        let bundle = bundle_target(&directory, name)?;
        for program in [cargo_build, bundle.rustc.executable_path()] {
            assert_eq!(capture_output(&CommandLine::from_path(&program), "").1, expected, "{name}");
        }
        assert!(
            bundle.text.contains("// License: ") && !bundle.text.contains("mod twosat"),
            "{name}"
        );
    }
    Ok(())
}
