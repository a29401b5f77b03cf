/** A page imports its styles, which the build writes beside its script. */
declare module '*.css';
