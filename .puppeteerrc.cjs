// Installing must work offline. Set-up downloads a browser only when it finds no other.
module.exports = { skipDownload: true };
