//! Gives the libraries the name that Valve's has, and strips them, since tests make many copies.

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    if std::env::var("CARGO_CFG_TARGET_OS").is_ok_and(|os| os == "linux") {
        println!("cargo::rustc-link-arg=-Wl,-soname,libsteam_api.so,--strip-all");
    }
}
