// The package's published types bring in Node's and the DOM's, and its main file asks for Node's streams.
declare module "papaparse/papaparse.min.js" {
  const Papa: {
    parse(
      text: string,
      config: { delimiter: string; newline: string },
    ): { data: string[][]; errors: { code: string; row?: number }[] };
  };
  export default Papa;
}
