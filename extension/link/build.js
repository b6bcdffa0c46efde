// `tabwire install` writes this file anew, with a name for the build that it installs.
export const BUILD = 'from source';
