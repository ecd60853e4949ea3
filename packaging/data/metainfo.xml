<?xml version="1.0" encoding="UTF-8"?>
<component type="desktop-application">
  <id>local.waggle.Waggle</id>
  <metadata_license>MIT</metadata_license>
  <project_license>MIT</project_license>
  <name>Waggle</name>
  <summary>Chat with local and hosted language models</summary>
  <summary xml:lang="de">Mit lokalen und gehosteten Sprachmodellen chatten</summary>
  <description>
    <p>
      Waggle talks to llama.cpp, Ollama and hosted services, and keeps its chats on your machine. It reads documents,
      draws charts, works on the files that you share with it, and can be spoken to. Its first page offers a local model
      to download, so no account is needed.
    </p>
    <p xml:lang="de">
      Waggle spricht mit llama.cpp, Ollama und gehosteten Diensten und speichert Chats auf dem eigenen Rechner. Es liest
      Dokumente, zeichnet Diagramme, bearbeitet freigegebene Dateien und versteht gesprochene Sprache. Beim ersten Start
      bietet es ein lokales Modell zum Herunterladen an, sodass kein Konto nötig ist.
    </p>
  </description>
  @HOMEPAGE@
  <launchable type="desktop-id">waggle.desktop</launchable>
  <provides>
    <binary>waggle</binary>
  </provides>
  <supports>
    <control>keyboard</control>
    <control>pointing</control>
    <control>voice</control>
  </supports>
  <content_rating type="oars-1.1"/>
  <releases>
    <release version="@VERSION@" date="@DATE@"/>
  </releases>
</component>
