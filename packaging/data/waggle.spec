# packaging/rpm stages the files, and defines "staged" and "waggle_version".
%global debug_package %{nil}
%global __os_install_post %{nil}
%global _build_id_links none
%global _binary_payload w6.xzdio
%global _buildhost localhost
# This PDFium is for Waggle alone.
%global __provides_exclude_from ^/usr/lib/waggle/

Name: waggle
Version: %{waggle_version}
Release: 1
Summary: Desktop AI chat for local and hosted models
License: MIT
%{?homepage:URL: %{homepage}}

# Loaded at run time, where rpmbuild does not see them. Distributions agree on these names, but not on their packages'.
Requires: libdbus-1.so.3()(64bit) libwayland-client.so.0()(64bit)
Requires: libX11.so.6()(64bit) libX11-xcb.so.1()(64bit) libXcursor.so.1()(64bit) libXi.so.6()(64bit)
Requires: libxkbcommon.so.0()(64bit) libxkbcommon-x11.so.0()(64bit)
Requires: ca-certificates hicolor-icon-theme
Recommends: bubblewrap espeak-ng xdg-utils (xdg-desktop-portal or zenity)
Recommends: libEGL.so.1()(64bit) libvulkan.so.1()(64bit) libwayland-egl.so.1()(64bit)
Recommends: (google-noto-color-emoji-fonts or noto-coloremoji-fonts)
# For the llama-server that Waggle offers to download.
Recommends: libgomp.so.1()(64bit)

%description
%(cat "%{_sourcedir}/description.txt")

%install
cp -a "%{staged}" "%{buildroot}/usr"
# rpmbuild reads dependencies only from what is executable.
chmod 755 "%{buildroot}/usr/lib/waggle/libpdfium.so"
mkdir -p "%{buildroot}/usr/share/licenses"
mv "%{buildroot}/usr/share/doc/waggle/licenses" "%{buildroot}/usr/share/licenses/waggle"
cp "%{buildroot}/usr/share/doc/waggle/LICENSE" "%{buildroot}/usr/share/licenses/waggle"

%files
/usr/bin/waggle
/usr/lib/waggle
/usr/share/applications/waggle.desktop
/usr/share/icons/hicolor/*/apps/waggle.*
/usr/share/metainfo/*.metainfo.xml
/usr/share/bash-completion/completions/waggle
/usr/share/fish/vendor_completions.d/waggle.fish
/usr/share/zsh/site-functions/_waggle
%doc /usr/share/man/man1/waggle.1.gz
%doc /usr/share/doc/waggle
%license /usr/share/licenses/waggle
