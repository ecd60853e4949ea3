//! What a Windows program carries besides its code.

use std::env;

const ICON: &str = "../assets/icons/waggle.ico";
/// The window lays out nested Markdown and maths on the main thread, which gets less on Windows than elsewhere.
const STACK_BYTES: usize = 8 << 20;

fn main() -> std::io::Result<()> {
    println!("cargo::rerun-if-changed={ICON}");
    // `cfg!` would speak of the system that builds.
    let target_has = |key: &str, value: &str| env::var(format!("CARGO_CFG_TARGET_{key}")).is_ok_and(|it| it == value);
    if target_has("OS", "windows") {
        let option = if target_has("ENV", "msvc") { "/STACK:" } else { "-Wl,--stack," };
        println!("cargo::rustc-link-arg-bins={option}{STACK_BYTES}");
        let mut resource = winresource::WindowsResource::new();
        resource.set_icon(ICON).set("ProductName", "Waggle").set("FileDescription", "Waggle").compile()?;
    }
    Ok(())
}
