/** The self-contained viewer, which `writeArchive` makes into an archive's `report.html`. */
export async function loadViewerTemplate(): Promise<string> {
  return (await fetch(chrome.runtime.getURL('report-template.html'))).text();
}
