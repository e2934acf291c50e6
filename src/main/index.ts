import { startApp } from './shell/app'
import { isPrinter, startPrinter } from './shell/printer'

if (isPrinter()) startPrinter()
else startApp()
