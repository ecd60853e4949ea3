//! What a Windows program carries besides its code.

#[cfg(windows)]
fn main() -> std::io::Result<()> {
    const ICON: &str = "../assets/icons/waggle.ico";

    println!("cargo::rerun-if-changed={ICON}");
    if std::env::var("TARGET").is_ok_and(|target| target.ends_with("windows-msvc")) {
        // The window lays out nested Markdown and maths on the main thread, which gets 1 MB here and 8 MB elsewhere.
        println!("cargo::rustc-link-arg-bins=/STACK:{}", 8 << 20);
        let mut resource = winresource::WindowsResource::new();
        resource.set_icon(ICON).set("ProductName", "Waggle").set("FileDescription", "Waggle").compile()?;
    }
    Ok(())
}

#[cfg(not(windows))]
fn main() {
    println!("cargo::rerun-if-changed=build.rs");
}
